import {
  identityOf,
  parseDuration,
  parseUrl,
  readField,
  recognise,
  isRecord,
  type Video,
} from '../shared';
import { groupBy } from '../util/batches';
import { toPlainText } from '../util/plain-text';
import type { Markup, PageContent } from './page';
import type { Symptom } from './symptom';

/* Whether a page shows a video, and says of it what the feeds say. */

// A date with no time, or in another zone, is still the same day.
const DAY_MS = 86_400_000;

/** A property may have one value or several, and an image may be an object. */
const textsOf = (value: unknown): string[] =>
  [value]
    .flat()
    .map((one) => (isRecord(one) ? (one.url ?? one.contentUrl ?? one['@value']) : one))
    .filter((one) => typeof one === 'string');

const plain = (text: string): string => toPlainText(text).normalize().replace(/\s+/g, ' ').trim();

/** Either side may have shortened it. */
function isSameText(theirs: string, ours: string): boolean {
  const [short, long] = [plain(theirs), plain(ours)].sort((a, b) => a.length - b.length);
  return (
    short === long ||
    (/(?:…|\.\.\.)$/.test(short) && long.startsWith(short.replace(/\s*(?:…|\.\.\.)$/, '')))
  );
}

const isSameDay = (theirs: string, ours: number): boolean =>
  Math.abs(Date.parse(theirs) - ours) <= 1.5 * DAY_MS;

/** Gives a function to ask for each of the page's videos. */
export function lookOnPage({
  base,
  embedded,
  videoObjects,
  isWhole,
}: PageContent): (video: Partial<Video>) => Symptom[] {
  function idOf(text: string): string {
    const url = readField('contentLoc', parseUrl(text, base)?.href, {});
    return typeof url === 'string' ? identityOf(url).replace(/^https?:|#t=.*/g, '') : text;
  }
  // A page may add a fragment or a query to the address of a file, as WordPress does.
  const shown = new Set(
    [...embedded].flatMap((value) => {
      const id = idOf(value);
      return [value, id, id.split('#')[0], id.replace(/(\.\w{2,4})\?.*/, '$1')];
    })
  );
  const mediaIn = ({ contentUrl, embedUrl }: Markup): string[] =>
    textsOf([contentUrl, embedUrl].flat()).map(idOf);
  const byMedia = groupBy(
    videoObjects.flatMap((markup) => mediaIn(markup).map((id) => ({ id, markup }))),
    ({ id }) => id
  );
  const byName = groupBy(videoObjects, ({ name }) => plain(textsOf(name)[0] ?? ''));

  function differences(markup: Markup, video: Partial<Video>): string[] {
    const differs = <Value>(
      property: string,
      ours: Value | undefined,
      isSame: (theirs: string, ours: Value) => boolean
    ): string[] => {
      const theirs = textsOf(markup[property]);
      return ours === undefined || !theirs.length || theirs.some((one) => isSame(one, ours))
        ? []
        : [property];
    };
    const isSameUrl = (theirs: string, ours: string): boolean => idOf(theirs) === idOf(ours);
    return [
      differs('name', video.title, isSameText),
      differs('description', video.description, isSameText),
      differs('thumbnailUrl', video.thumbnailLoc, isSameUrl),
      differs('contentUrl', video.contentLoc, isSameUrl),
      differs('embedUrl', video.playerLoc, isSameUrl),
      differs(
        'duration',
        video.duration,
        (theirs, ours) => Math.abs(parseDuration(theirs) - ours) <= 1
      ),
      differs('uploadDate', video.publicationDate, isSameDay),
      differs('expires', video.expirationDate, isSameDay),
    ].flat();
  }

  return (video) => {
    const urls = [video.contentLoc, video.playerLoc].flatMap((url) => url ?? []);
    if (!urls.length) return [];
    const ofMedia = urls.flatMap((url) => byMedia.get(idOf(url)) ?? []).map(({ markup }) => markup);
    const markups = ofMedia.length
      ? ofMedia
      : video.title && byName.get(plain(video.title))?.slice(0, 1);
    if (markups) {
      const properties = [...new Set(markups.flatMap((one) => differences(one, video)))].join(', ');
      return properties ? [{ code: 'markupDiffers', values: { properties } }] : [];
    }
    const names = urls.flatMap((url) => [idOf(url), recognise(url)?.videoId ?? []].flat());
    return !isWhole || names.some((name) => shown.has(name)) ? [] : [{ code: 'notOnPage' }];
  };
}
