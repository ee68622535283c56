/**
 * For code that runs once a video, in place of `{ ...a, b }`. V8 can give each such copy hidden
 * classes of its own: kilobytes that only a full collection frees.
 */
export const combine = <A, B, C>(a: A, b: B, c?: C): A & B & C => Object.assign({}, a, b, c);
