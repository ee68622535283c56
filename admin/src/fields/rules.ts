import { checkVideo, type Bases, type Problem, type Verdict } from '../../../server/src/shared';
import { useRead } from '../strapi/requests';

/** Undefined until the server has answered. */
export const useBases = (isNeeded = true): Bases | undefined =>
  useRead('GET /bases', isNeeded && {}).data;

const verdicts = new WeakMap<object, Verdict>();

/** Every input asks at each keystroke; the rules run once. */
export function verdictOf(values: object, bases: Bases): Verdict {
  const verdict = verdicts.get(values) ?? checkVideo(values, bases);
  verdicts.set(values, verdict);
  return verdict;
}

export const isMissing = ({ code }: Problem): boolean => code === 'required' || code === 'noMedia';
