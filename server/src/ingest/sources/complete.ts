import type { Row } from '../../catalogue/columns';
import { withItsFacts } from '../../catalogue/overrides';
import { FIELD_NAMES, FIELDS, isUnset, readField, Unreadable, Violation } from '../../shared';
import type { Bases, Field, Problem, Unchecked } from '../../shared';
import { toCandidate } from '../mend';
import type { Answer } from '../providers/answers';
import type { Candidate } from '../types';
import type { Given } from './types';

const OF_THUMBNAIL = withItsFacts('thumbnailLoc');
const FROM_PROVIDERS: Field[] = [
  'title',
  'uploader',
  'duration',
  'publicationDate',
  ...OF_THUMBNAIL,
];

/** Text that a spreadsheet could hold, such as `2:05` for a duration, is read as it would be there. */
function asValue(field: Field, value: unknown, bases: Bases): unknown {
  const { input, fromText } = FIELDS[field];
  if (typeof value !== 'string' || input === 'text' || input === 'url') return value;
  const read =
    readField(field, value, bases) instanceof Violation
      ? fromText(value.trim().slice(0, 1000))
      : value;
  return read instanceof Unreadable ? value : read;
}

/** After a transfer there are videos, but no answers. What they were given stands until there are. */
function earlierAnswerIn(stored?: Row): Unchecked | undefined {
  const wasAnswered =
    stored && !stored.absenceCauses?.some(({ code }) => code === 'awaitingProvider');
  const overridden = stored?.sourceMemory?.overridden ?? [];
  return wasAnswered
    ? Object.fromEntries(
        FROM_PROVIDERS.filter((field) => !overridden.includes(field)).map((field) => [
          field,
          stored[field],
        ])
      )
    : undefined;
}

/** Puts a video together from its entry and its provider, and mends it as an import would. */
export function complete(
  { own, fallback = {}, link }: Given,
  bases: Bases,
  answer?: Answer,
  stored?: Row
): Candidate & { causes: Problem[] } {
  const told = link && (answer?.fields ?? earlierAnswerIn(stored));
  const layers = [own, told ?? {}, fallback];
  const withThumbnail = layers.find(({ thumbnailLoc }) => thumbnailLoc) ?? own;
  const values: Unchecked = {};
  for (const field of FIELD_NAMES) {
    const from = OF_THUMBNAIL.includes(field)
      ? [withThumbnail]
      : FROM_PROVIDERS.includes(field)
        ? layers
        : [own];
    const value = from.find((layer) => !isUnset(layer[field]))?.[field];
    if (value !== undefined) values[field] = asValue(field, value, bases);
  }

  const candidate = toCandidate({ where: '', text: {}, values }, bases);
  for (const field of FIELD_NAMES) {
    candidate.values[field] ||=
      FIELDS[field].standIn?.from(candidate.values) ?? candidate.values[field];
  }
  const provider = { provider: link?.name ?? '' };
  if (answer?.isRefused) {
    Object.assign(candidate.values, { playerLoc: null, contentLoc: null });
    return {
      ...candidate,
      causes: [{ field: 'playerLoc', code: 'providerRefuses', values: provider }],
    };
  }
  if (link && !told) {
    return {
      ...candidate,
      causes: [{ field: 'thumbnailLoc', code: 'awaitingProvider', values: provider }],
    };
  }
  return {
    ...candidate,
    causes: candidate.values.thumbnailLoc ? [] : [{ field: 'thumbnailLoc', code: 'noImage' }],
  };
}
