import type { Row } from '../catalogue/columns';
import { keyHashesFor, pageAndMediaOf } from '../catalogue/keys';
import { documentIdsWhere, guidOf, lockVideos, toDocumentId, versionsOf } from '../catalogue/table';
import type { Versions } from '../catalogue/table';
import type { App } from '../settings';
import type { Bases, Unchecked } from '../shared';
import { groupBy } from '../util/batches';
import type { Candidate, Placed } from './types';

/** Made from page and media, so the video is found again after an editor has corrected its URLs. */
export const placeImported = (candidate: Candidate, locale: string, bases: Bases): Placed => ({
  ...candidate,
  locale,
  documentId: toDocumentId(`import ${locale} ${pageAndMediaOf(candidate.values, bases)}`),
});

/** Locks every video that these imported candidates may be. */
export async function lockMatches({ strapi, settings }: App, candidates: Placed[]): Promise<Row[]> {
  const keyHash = candidates.flatMap(({ values }) => keyHashesFor(values, settings.bases));
  const ownIds = candidates.map(({ documentId }) => documentId);
  return lockVideos(strapi, [...ownIds, ...(await documentIdsWhere(strapi, { keyHash }))]);
}

/** Which of `rows` each candidate is. A source's video is known by its id alone. */
export function identify(candidates: Placed[], rows: Row[], bases: Bases): Versions[] {
  const placeOf = (values: Unchecked, locale: string | null): string =>
    `${locale} ${pageAndMediaOf(values, bases)}`;
  const byGuid = groupBy(rows, guidOf);
  const isSource = candidates.some(({ source }) => source);
  const byPlace = groupBy(isSource ? [] : rows, (row) => placeOf(row, row.locale));
  return candidates.map((candidate) => {
    const same = (byPlace.size && byPlace.get(placeOf(candidate.values, candidate.locale))) || [];
    const own = same.find(({ documentId }) => documentId === candidate.documentId);
    return versionsOf(byGuid.get(guidOf(own ?? same[0] ?? candidate)));
  });
}
