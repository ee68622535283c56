import type { Core } from '@strapi/strapi';

import { hasRowLocks } from '../db/dialect';
import { atomically, execute, idsOf } from '../db/transactions';
import { ANY_BASES, ANY_SITE, checkVideo, isPath, linksOf } from '../shared';
import type { Base, Bases, LeftOut, MessageCode, Verdict } from '../shared';
import { hashToText } from '../util/hash';
import type { Row } from './columns';
import { videoTable } from './table';

/*
 * A published row's `leftOut` column lets the index and the reports count without reading rows.
 * A mark says under which settings it holds, so no change of settings makes it wrong.
 *
 *   broken            It breaks a rule under any settings.
 *   needs siteUrl …   It has paths, and breaks a rule while one of these settings is missing.
 *   broken HASH       A sitemap build found that it breaks a rule under the settings of this hash.
 *   duplicate, pageFull   A sitemap build left it out. These serve the reports only.
 *   invalid           Format 1's mark, which may be from other settings.
 */

const BASES = ['siteUrl', 'mediaUrl'] as const;
const NEEDS: Base[][] = [['siteUrl'], ['mediaUrl'], [...BASES]];
// These compare a path with a URL, so the right base may satisfy them.
const DEPEND_ON_BASES: MessageCode[] = ['sameAsPage', 'otherDomain'];

const needing = (names: Base[]): string => `needs ${names.join(' ')}`;

export const hashOfBases = ({ siteUrl, mediaUrl, dailymotionPlayer = '' }: Bases): string =>
  hashToText(`${siteUrl} ${mediaUrl} ${dailymotionPlayer}`, 8);

/** The mark that a write gives. Takes the verdict under `ANY_BASES`. */
export function markOf({ video, problems }: Verdict): string | null {
  const paths = linksOf(video).filter(({ url }) => url.startsWith(`${ANY_SITE}/`));
  if (problems.some(({ code }) => !paths.length || !DEPEND_ON_BASES.includes(code))) {
    return 'broken';
  }
  return paths.length
    ? needing(BASES.filter((name) => paths.some(({ base }) => base === name)))
    : null;
}

/** The marks of rows that are sure to break a rule under these settings. */
export const brokenMarks = (bases: Bases): string[] => [
  'broken',
  `broken ${hashOfBases(bases)}`,
  ...NEEDS.filter((names) => names.some((name) => !bases[name])).map(needing),
];

export const leftOutMarks = (bases: Bases): string[] => [
  ...brokenMarks(bases),
  'invalid',
  'duplicate',
  'pageFull',
];

/** An instance that is not upgraded yet may update a migrated row, where no migration looks again. */
export const wasDerivedInFormat1 = ({ storedFormat, leftOut, loc }: Row): boolean =>
  storedFormat !== null && (leftOut === 'invalid' || (leftOut === null && isPath(String(loc))));

/** The mark that a row should have, now that a build has listed it or left it out. */
export function markAfterBuild(row: Row, reason: LeftOut | undefined, bases: Bases): string | null {
  if (reason === 'duplicate' || reason === 'pageFull') return reason;
  if (!reason && (!row.leftOut || row.leftOut.startsWith('needs'))) return row.leftOut;
  const own = markOf(checkVideo(row, ANY_BASES));
  const broken = brokenMarks(bases);
  return !reason || broken.includes(own ?? '') ? own : broken[1];
}

/** A row that was written since it was read has a new stamp, and keeps its own mark. */
export async function saveMarks(
  strapi: Core.Strapi,
  rows: Row[],
  leftOut: string | null
): Promise<void> {
  async function mark(some: Row[]): Promise<void> {
    const stamps = some.map(({ stamp }) => stamp);
    const unchanged = videoTable(strapi).whereIn('id', idsOf(some)).whereIn('stamp', stamps);
    await execute(strapi, unchanged.update({ left_out: leftOut }));
  }
  if (!hasRowLocks(strapi)) return mark(rows);

  // To wait for one row while holding others could deadlock a save, so busy rows go one by one.
  const busy = await atomically(strapi, async () => {
    const query = videoTable(strapi).whereIn('id', idsOf(rows)).forUpdate().skipLocked();
    const free = new Set(await execute<number[]>(strapi, query.pluck('id')));
    await mark(rows.filter(({ id }) => free.has(id)));
    return rows.filter(({ id }) => !free.has(id));
  });
  for (const row of busy) await mark([row]);
}
