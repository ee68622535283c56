import type { Row } from '../../catalogue/columns';
import { keyOf, PLACE_FIELDS, placeOf } from '../../catalogue/keys';
import { aliased, guidOf, versionsOf, videoTable, type Versions } from '../../catalogue/table';
import { execute } from '../../db/transactions';
import type { App } from '../../settings';
import { isProviderPage, type VideoRef } from '../../shared';
import { groupBy } from '../../util/batches';
import { UNKNOWN_LIST } from '../memory';
import { entriesOf, findEntries, hasEntries, PAIRS, type Entry, type Keys } from './ledger';
import type { Sought } from './rows';

/** The list that is being run. */
export interface List {
  list: string;
  /** The hash of its URL. */
  url: string | null;
  /** Whether this run takes down what it lacks. */
  takesDown: boolean;
}

/** Which video each row of a run is. No video is two rows. */
export class Matches {
  private readonly guids: (string | undefined)[] = [];
  private readonly claimed = new Set<string>();
  /** For a row that may be a video of another page: that video's document id. */
  readonly twins = new Map<number, string>();

  has = (video: VideoRef): boolean => this.claimed.has(guidOf(video));

  isOpen = ({ at }: Sought): boolean => this.guids[at] === undefined;

  videoOf({ at }: Sought): VideoRef | undefined {
    const [documentId, locale = null] = this.guids[at]?.split(':') ?? [];
    return documentId === undefined ? undefined : { documentId, locale };
  }

  /** Gives the row the first of these videos that no other row is. */
  claim({ at }: Sought, videos: VideoRef[] = []): void {
    const guid = videos.map(guidOf).find((candidate) => !this.claimed.has(candidate));
    if (guid === undefined || this.guids[at] !== undefined) return;
    this.guids[at] = guid;
    this.claimed.add(guid);
  }
}

export interface Search extends List {
  app: App;
  matches: Matches;
}

/** Each claims videos for those of `rows` that it can. */
type Rule = (search: Search, rows: Sought[]) => Promise<void>;

const COLUMNS = aliased(['documentId', 'locale', 'publishedAt', 'wasUnpublished', ...PLACE_FIELDS]);

export const videosWhere = async (
  { strapi }: App,
  column: 'document_id' | 'key_hash',
  values: unknown[]
): Promise<Row[]> =>
  values.length
    ? execute(
        strapi,
        videoTable(strapi)
          .select(COLUMNS)
          .whereIn(column, values as string[])
      )
    : [];

const PARTS = ['page', 'media', 'title'] as const;

const agreements = <Part>(a: Record<keyof Keys, Part>, b: Record<keyof Keys, Part>): number =>
  PARTS.filter((part) => a[part] && a[part] === b[part]).length;

const ownFirst = (list: string, entries: Entry[]): Entry[] =>
  entries.toSorted((a, b) => Number(b.list === list) - Number(a.list === list));

/** The id is our own: from an export, or the guid of our mRSS. */
const byOurId: Rule = async ({ app, matches }, rows) => {
  const idOf = ({ id, locale }: Sought): string => id?.replace(`:${locale}`, '') ?? '';
  const named = rows.filter(({ id }) => id);
  const found = groupBy(
    await videosWhere(app, 'document_id', named.map(idOf)),
    (row) => row.documentId
  );
  for (const row of named) {
    const same = found
      .get(idOf(row))
      ?.filter(
        (video) =>
          (video.locale ?? row.locale) === row.locale &&
          (row.isExported || agreements(row.place, placeOf(video, app.settings.bases)))
      );
    matches.claim(row, same);
  }
};

const byListsId =
  (isDeleted: boolean): Rule =>
  async ({ app, matches, list, url }, rows) => {
    const items = rows.flatMap(({ item }) => item ?? []);
    if (!items.length) return;
    const found = groupBy(await findEntries(app.strapi, list, 'item', items), ({ item }) => item);
    for (const row of rows) {
      const weight = (entry: Entry): number =>
        agreements(row.keys, entry) + (url && url === entry.url ? 4 : 0);
      const same = found
        .get(row.item ?? '')
        ?.filter(
          (entry) =>
            entry.locale === row.locale &&
            (entry.state === 'deleted') === isDeleted &&
            weight(entry)
        );
      matches.claim(
        row,
        ownFirst(list, same ?? []).sort((a, b) => weight(b) - weight(a))
      );
    }
  };

/** The video has that page and media now. */
export const byPlace: Rule = async ({ app, matches }, rows) => {
  const videos = await videosWhere(
    app,
    'key_hash',
    rows.flatMap(({ keyHashes }) => keyHashes)
  );
  const found = groupBy(
    videos,
    (row) => `${row.locale} ${keyOf(placeOf(row, app.settings.bases))}`
  );
  for (const row of rows) {
    const same = found.get(`${row.locale} ${keyOf(row.place)}`) ?? [];
    matches.claim(row, [...same.filter(({ documentId }) => documentId === row.ownId), ...same]);
  }
};

/** The entries that have the same two keys as each row. */
async function entriesLike(
  { app, list }: Search,
  rows: Sought[],
  pair: keyof typeof PAIRS
): Promise<(row: Sought) => Entry[]> {
  const first = pair === 'media_title' ? 'media' : 'page';
  const keyFor = (keys: Keys, locale: string | null): string =>
    `${locale} ${keys[first]} ${PAIRS[pair](keys)}`;
  const entries = await findEntries(
    app.strapi,
    list,
    pair,
    rows.map(({ keys }) => PAIRS[pair](keys))
  );
  const found = groupBy(ownFirst(list, entries), (entry) => keyFor(entry, entry.locale));
  return ({ keys, locale }) => found.get(keyFor(keys, locale)) ?? [];
}

/** It had them in an earlier run, and an editor has changed or deleted it since. */
const byImportedPlace: Rule = async (search, rows) => {
  const like = await entriesLike(search, rows, 'page_media');
  for (const row of rows) search.matches.claim(row, like(row));
};

/** The same for a video that no list has met since format 1, or since a transfer. */
const byOwnId: Rule = async ({ app, matches }, rows) => {
  const videos = await videosWhere(
    app,
    'document_id',
    rows.map(({ ownId }) => ownId)
  );
  if (!videos.length) return;
  const entries = await entriesOf(
    app.strapi,
    videos.map(({ documentId }) => documentId)
  );
  const met = new Set(entries.filter(({ list }) => list !== UNKNOWN_LIST).map(guidOf));
  const unmet = new Set(videos.map(guidOf).filter((guid) => !met.has(guid)));
  for (const row of rows) {
    const own = { documentId: row.ownId, locale: row.locale };
    if (unmet.has(guidOf(own))) matches.claim(row, [own]);
  }
};

/** Each row that exactly one imported video is like, with that video's entries. */
async function likeOne(
  search: Search,
  rows: Sought[],
  part: 'page' | 'media'
): Promise<[Sought, Entry[]][]> {
  const whole = rows.filter(({ keys }) => keys[part] && keys.title);
  const like = await entriesLike(search, whole, `${part}_title`);
  return whole.flatMap((row): [Sought, Entry[]][] => {
    const [first, ...others] = like(row).filter(({ isImported }) => isImported);
    const isOne = first && others.every(({ documentId }) => documentId === first.documentId);
    return isOne && !search.matches.has(first) ? [[row, [first, ...others]]] : [];
  });
}

/** The file or the player was corrected. */
const byPageAndTitle: Rule = async (search, rows) => {
  for (const [row, entries] of await likeOne(search, rows, 'page')) {
    search.matches.claim(row, entries);
  }
};

/** Whether people may have seen the video on its page, so that a row cannot simply move it. */
export const standsOnItsPage = ({ draft, live }: Versions): boolean =>
  Boolean(live ?? draft?.wasUnpublished) && !isProviderPage(String((live ?? draft)?.loc));

/** The video has moved, or is on a second page. */
const byMediaAndTitle: Rule = async (search, rows) => {
  const { app, matches, list, takesDown } = search;
  const pairs = await likeOne(search, rows, 'media');
  const ids = pairs.map(([, [{ documentId }]]) => documentId);
  const videos = groupBy(await videosWhere(app, 'document_id', ids), guidOf);
  for (const [row, entries] of pairs) {
    const wouldGo = takesDown && entries.some((entry) => [list, UNKNOWN_LIST].includes(entry.list));
    const stays = !wouldGo && standsOnItsPage(versionsOf(videos.get(guidOf(entries[0]))));
    if (stays) matches.twins.set(row.at, entries[0].documentId);
    else matches.claim(row, entries);
  }
};

const RULES = [
  byOurId,
  byListsId(false),
  byPlace,
  // A video that exists comes before one that was deleted as its double.
  byListsId(true),
  byImportedPlace,
  byOwnId,
  byPageAndTitle,
  byMediaAndTitle,
];

/** Applies each rule to the whole run before the next, so the order of the rows decides nothing. */
export async function identify(
  search: Search,
  batches: () => AsyncIterable<Sought[]>
): Promise<void> {
  const rules = (await hasEntries(search.app.strapi)) ? RULES : [byOurId, byPlace, byOwnId];
  for (const rule of rules) {
    let isAnyOpen = false;
    for await (const batch of batches()) {
      const open = batch.filter(search.matches.isOpen);
      if (open.length) await search.app.background.retry('Matching rows', () => rule(search, open));
      isAnyOpen ||= open.some(search.matches.isOpen);
    }
    if (!isAnyOpen) return;
  }
}
