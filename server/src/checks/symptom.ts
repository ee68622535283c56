import type { Reply } from '../outbound/client';
import type { CheckFinding, UncheckedReason } from '../shared';

export type Symptom = Omit<CheckFinding, 'field' | 'url'>;

export type Fetched = Reply & { body: Buffer };

export const unchecked = (reason: UncheckedReason, status = 0): Symptom[] => [
  { code: 'unchecked', reason, values: { status } },
];

/** Says that something is wrong, and not that it could not be checked. */
export const isReal = ({ code }: Symptom): boolean => code !== 'unchecked';
