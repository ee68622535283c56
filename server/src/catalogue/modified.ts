import { mrssItem } from '../formats/mrss';
import { asDownload, type Video } from '../shared';
import { hashToText } from '../util/hash';
import type { Derived } from './columns';
import { timeOfOrder, withTime } from './order';

/* A partner reads an item again only when its modified date has moved, so that moves exactly when the item changes. */

export type Modified = Pick<Derived, 'itemHashes' | 'modifiedOrder' | 'downloadOrder'>;
export type Earlier = Modified & Pick<Derived, 'feedOrder' | 'listedFrom'>;

export const MODIFIED: (keyof Modified)[] = ['itemHashes', 'modifiedOrder', 'downloadOrder'];

/** Empty for a video that is in no feed. */
export const hashOfItem = (video?: Video): string =>
  video ? hashToText(mrssItem(video, '', 0), 8) : '';

export const orderColumnOf = (isDownload?: boolean): 'modifiedOrder' | 'downloadOrder' =>
  isDownload ? 'downloadOrder' : 'modifiedOrder';

/** A row of format 1 has not changed since its publication date, for all that a partner was told. */
export const modifiedOf = (row: Earlier, isDownload?: boolean): number =>
  timeOfOrder(row[orderColumnOf(isDownload)] ?? row.feedOrder ?? '');

/** `earlier` is the published version that this one replaces, if any. */
export function deriveModified(
  video: Video | undefined,
  own: { feedOrder: string; listedFrom: number },
  earlier?: Earlier
): Modified {
  const usual = hashOfItem(video);
  const hashes = [usual, video?.downloadLoc ? hashOfItem(asDownload(video)) : usual];
  const now = Date.now();
  const [modifiedOrder, downloadOrder] = [false, true].map((isDownload, at) => {
    if (earlier?.itemHashes?.split(' ')[at] === hashes[at]) {
      return earlier[orderColumnOf(isDownload)];
    }
    // Past the last date that was served, which a faster clock may have given.
    const served =
      earlier?.feedOrder && Number(earlier.listedFrom) <= now ? modifiedOf(earlier, isDownload) : 0;
    return withTime(own.feedOrder, Math.max(now, own.listedFrom, served + 1));
  });
  return { itemHashes: hashes.join(' '), modifiedOrder, downloadOrder };
}
