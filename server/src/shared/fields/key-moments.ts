import {
  asJson,
  childOf,
  childrenOf,
  isRecord,
  LIMITS,
  parseDuration,
  readJson,
  readText,
  splitList,
  textOf,
  toClock,
  toNumber,
  Unreadable,
  Violation,
} from '../video';
import type { KeyMoment } from '../video';
import { pageAt } from './page';
import type { FieldSpec } from './spec';

const readName = readText(LIMITS.momentName);

function readMoment(row: Record<string, unknown>, index: number): KeyMoment | Violation {
  const position = index + 1;
  const [start, name] = [toNumber(row.start), readName(row.name)];
  if (!Number.isInteger(start) || start < 0 || start > LIMITS.integer) {
    return new Violation('momentStart', { position });
  }
  return typeof name === 'string'
    ? { start, name }
    : new Violation('momentName', { position, limit: LIMITS.momentName });
}

const rule = readJson<KeyMoment[]>((value) => {
  if (!Array.isArray(value) || value.length > LIMITS.keyMoments || !value.every(isRecord)) {
    return new Violation('notMoments', { limit: LIMITS.keyMoments });
  }
  const read = value.map(readMoment);
  const violation = read.find((moment) => moment instanceof Violation);
  if (violation || !read.length) return violation;
  const moments = (read as KeyMoment[]).sort((a, b) => a.start - b.start);
  const twice = moments.find(({ start }, at) => start === moments[at + 1]?.start);
  return twice ? new Violation('momentTwice', { time: toClock(twice.start) }) : moments;
});

const CLOCK = '[[(]?(\\d{1,3}:\\d\\d(?::\\d\\d)?)(?:\\.\\d{1,3})?[\\])]?';
const TIME_FIRST = new RegExp(
  `^(?:[-*•] ?|\\d{1,3}[.)] )?${CLOCK}(?: ?[-–] ?${CLOCK})?(?:[ ]?[-–—:|][ ]?| )(.+)`
);
const TIME_LAST = new RegExp(` ${CLOCK}$`);

/** A line of a chapter list, as in a YouTube description: `2:05 Kneading`, or `Kneading - 2:05`. */
function chapterIn(typed: string): KeyMoment | undefined {
  const line = typed.replace(/\s+/g, ' ').trim();
  const [first, last] = [TIME_FIRST.exec(line), TIME_LAST.exec(line)];
  const start = parseDuration((first ?? last)?.[1] ?? '');
  const name = first ? first[3] : line.slice(0, last?.index).replace(/ ?[-–—:|]$/, '');
  return start >= 0 ? { start, name } : undefined;
}

/** The chapters among the lines of a text. */
export const chaptersIn = (text: string): KeyMoment[] =>
  text.split('\n').flatMap((line) => chapterIn(line) ?? []);

function fromText(text: string): unknown {
  const lines = splitList(text, /\n|[;|](?= ?\d+:\d\d)/);
  const chapters = chaptersIn(lines.join('\n'));
  const unread = new Unreadable(
    'is not a list of key moments. Write it like "0:00 Mixing; 2:05 Kneading".'
  );
  return asJson(text) ?? (chapters.length === lines.length ? chapters : unread);
}

export const keyMoments: FieldSpec<KeyMoment[]> = {
  input: 'moments',
  label: 'Key moments',
  hint: 'Search results link to them. Paste a chapter list into any row.',
  rule,
  conflict({ keyMoments: moments, duration = Infinity }) {
    const late = moments?.find(({ start }) => start >= duration);
    return late && new Violation('momentTooLate', { time: toClock(late.start) });
  },
  warn: (_, __, { duration = Infinity }) =>
    duration < LIMITS.shortestWithMoments
      ? new Violation('tooShortForMoments', { limit: LIMITS.shortestWithMoments })
      : undefined,
  headers: ['chapters'],
  example: '0:00 Mixing; 1:05 Baking',
  fromText,
  toText: (moments) => moments.map(({ start, name }) => `${toClock(start)} ${name}`).join('; '),
  sitemap: null,
  // Only read: Google takes them from JSON-LD.
  mrss: {
    read: ({ all }) =>
      childrenOf(all('media:scenes')[0], 'media:scene')
        .map((scene) =>
          ['sceneStartTime', 'sceneTitle'].map((name) => textOf(childOf(scene, name)))
        )
        .flatMap(([start, name]) =>
          start && name && chapterIn(`${start} ${name}`)
            ? `${start} ${name.replace(/\s+/g, ' ')}`
            : []
        )
        .join('\n') || undefined,
  },
  jsonLd: (moments, { loc, duration }, { seekParameter = 't' }) => ({
    hasPart: moments.map(({ start, name }, at) => ({
      '@type': 'Clip',
      name,
      startOffset: start,
      endOffset: moments[at + 1]?.start ?? duration,
      url: pageAt(loc, seekParameter, start),
    })),
  }),
};
