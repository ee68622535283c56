import { LIMITS, parseSeconds, quoted, readWhole, toIsoDuration, Violation } from '../video';
import { sitemapTag } from './kinds';
import type { FieldSpec } from './spec';

const limit = LIMITS.duration;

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
  jsonLd: (seconds) => ({ duration: toIsoDuration(seconds) }),
};
