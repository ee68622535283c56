import { useParams } from 'react-router-dom';

import type { SourceLink } from '../../../server/src/api';
import type { Problem } from '../../../server/src/video/messages';
import { checkVideo, type Verdict } from '../../../server/src/video/rules';
import type { Bases } from '../../../server/src/video/types';
import { useRead } from '../requests';

/** Undefined until the server has answered. */
export const useBases = (isNeeded = true): Bases | undefined =>
  useRead<Bases>(isNeeded && { path: '/bases', isStable: true }).data;

/** The entry that the open video follows, if any. */
export function useSource(isNeeded = true): SourceLink | undefined {
  const { id: documentId = 'create' } = useParams();
  const request = { path: '/source', params: { documentId }, isStable: true };
  return (
    useRead<SourceLink | null>(isNeeded && documentId !== 'create' && request).currentData ??
    undefined
  );
}

const verdicts = new WeakMap<object, Verdict>();

/** Every input asks at each keystroke; the rules run once. */
export function verdictOf(values: object, bases: Bases): Verdict {
  const verdict = verdicts.get(values) ?? checkVideo(values, bases);
  verdicts.set(values, verdict);
  return verdict;
}

export const isMissing = ({ code }: Problem): boolean => code === 'required' || code === 'noMedia';
