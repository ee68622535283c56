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
}: PageContent): (video: Partial<Video>) => Symptom[] {
  function idOf(text: string): string {
    const url = readField('contentLoc', parseUrl(text, base)?.href, {});
    return typeof url === 'string' ? identityOf(url).replace(/^https?:|#.*/g, '') : text;
  }
  const shown = new Set([...embedded].flatMap((value) => [value, idOf(value)]));
  const mediaIn = ({ contentUrl, embedUrl }: Markup): string[] =>
    textsOf([contentUrl, embedUrl].flat()).map(idOf);
  const byMedia = new Map(
    videoObjects.flatMap((markup) => mediaIn(markup).map((id) => [id, markup]))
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
    const markup =
      urls.map((url) => byMedia.get(idOf(url))).find(Boolean) ??
      (video.title && byName.get(plain(video.title))?.[0]);
    if (markup) {
      const properties = differences(markup, video).join(', ');
      return properties ? [{ code: 'markupDiffers', values: { properties } }] : [];
    }
    const names = urls.flatMap((url) => [idOf(url), recognise(url)?.videoId ?? []].flat());
    return names.some((name) => shown.has(name)) ? [] : [{ code: 'notOnPage' }];
  };
}
