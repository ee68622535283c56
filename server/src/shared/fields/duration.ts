import { LIMITS, parseSeconds, quoted, readWhole, toIsoDuration, Violation } from '../video';
import { sitemapTag } from './kinds';
import { pageAt } from './page';
import type { FieldSpec } from './spec';

const limit = LIMITS.duration;

/** Lets Google find key moments by itself. */
const seekAction = (page: string, parameter: string) =>
  ({
    '@type': 'SeekToAction',
    target: pageAt(page, parameter, '{seek_to_second_number}'),
    'startOffset-input': 'required name=seek_to_second_number',
  }) as const;

export const duration: FieldSpec<number> = {
  input: 'duration',
  label: 'Duration',
  hint: 'Such as 125, 2:05 or 1:02:05.',
  rule: readWhole(1, limit, new Violation('notDuration', { limit })),
  headers: ['length', 'runtime', 'running time'],
  example: '125',
  fromText: parseSeconds,
  mend(given, { typed, note }) {
    if (typeof given !== 'number') return given;
    const seconds = Math.round(given);
    if (seconds < 1 || seconds > limit) {
      note(`Left empty: a sitemap takes 1 to ${limit} seconds, not ${given}.`);
      return undefined;
    }
    if (seconds !== given || /p/i.test(typed)) {
      note(`${quoted(typed)} was read as ${seconds} seconds.`);
    }
    return seconds;
  },
  sitemap: sitemapTag('video:duration'),
  mrss: {
    read: ({ content, text }) => content.duration ?? text('itunes:duration'),
    attribute: 'duration',
  },
  jsonLd(seconds, video, { seekParameter }) {
    const isSeekable = seekParameter && seconds >= LIMITS.shortestWithMoments && !video.keyMoments;
    return {
      duration: toIsoDuration(seconds),
      potentialAction: isSeekable ? seekAction(video.loc, seekParameter) : undefined,
    };
  },
  openGraph: (seconds) => ({ 'video:duration': seconds }),
};
