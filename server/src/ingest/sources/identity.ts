import type { Row } from '../../catalogue/columns';
import { toDocumentId } from '../../catalogue/table';
import {
  ANY_BASES,
  fileNameOf,
  hasLibraryName,
  identityOf,
  readField,
  recognise,
  type Unchecked,
} from '../../shared';
import type { Given } from './types';

/* Which video of an entry is which. No setting changes the answer. */

const validMediaOf = (values: Unchecked): string | undefined =>
  (['contentLoc', 'playerLoc'] as const)
    .map((field) => readField(field, values[field], ANY_BASES))
    .find((url) => typeof url === 'string');

/** The same for every way of writing one video's file or player. */
export function mediaKeyOf(values: Unchecked): string {
  const url =
    validMediaOf(values) ??
    String(values.contentLoc || values.playerLoc)
      .trim()
      .replace(/^\/\//, 'https://');
  return hasLibraryName(url) && !recognise(url) ? fileNameOf(url) : identityOf(url);
}

/** The document id of each video: that of the stored one with its media, else the one that the media gives. */
export function documentIdsFor(sourceEntry: string, videos: Given[], stored: Row[]): string[] {
  const ids = videos.map(({ own, link }) =>
    toDocumentId(`${sourceEntry} ${(!link && validMediaOf(own)) || mediaKeyOf(own)}`)
  );
  const [wanted, known] = [new Set(ids), new Set(stored.map(({ documentId }) => documentId))];
  const others = new Map(
    stored
      .filter(({ documentId }) => !wanted.has(documentId))
      .map((row) => [mediaKeyOf(row), row.documentId])
  );
  return ids.map((id, at) => {
    if (known.has(id) || !others.size) return id;
    const key = mediaKeyOf(videos[at].own);
    const other = others.get(key);
    others.delete(key);
    return other ?? id;
  });
}
