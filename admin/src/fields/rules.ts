import { checkVideo, type Verdict } from '../../../server/src/shared/rules/check';
import type { Problem } from '../../../server/src/shared/video/messages';
import type { Bases } from '../../../server/src/shared/video/types';
import { useRead } from '../requests';

/** Undefined until the server has answered. */
export const useBases = (isNeeded = true): Bases | undefined =>
  useRead<Bases>(isNeeded && { path: '/bases', isStable: true }).data;

const verdicts = new WeakMap<object, Verdict>();

/** Every input asks at each keystroke; the rules run once. */
export function verdictOf(values: object, bases: Bases): Verdict {
  const verdict = verdicts.get(values) ?? checkVideo(values, bases);
  verdicts.set(values, verdict);
  return verdict;
}

export const isMissing = ({ code }: Problem): boolean => code === 'required' || code === 'noMedia';
