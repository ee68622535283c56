import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

import { keyOf } from '../catalogue/derive';
import { hashToText } from '../hash';
import type { ImportProblem } from '../public-types';
import type { Bases } from '../video/types';
import { toCandidate } from './mend';
import { unreadableFile, type Candidate, type Found } from './types';

/** One line of the spool. A repeat is counted, but only its problem is kept. */
type Spooled = { candidate: Candidate } | { problem: ImportProblem; isRepeat?: boolean };

export function createSpooler(bases: Bases): (found: Found) => Spooled {
  const seen = new Set<string>();
  return (found) => {
    if ('problem' in found) return found;
    if ('link' in found) {
      if (found.kind === 'sitemap') {
        throw unreadableFile(
          'this is a sitemap index, which holds no videos. Import it by its URL.'
        );
      }
      const message =
        'This is one page of a longer feed. To get the other pages, import it by its URL.';
      return { problem: { where: 'feed', field: null, message } };
    }
    const candidate = toCandidate(found.video, bases);
    const key = hashToText(keyOf(candidate.values, bases), 12);
    if (seen.size < seen.add(key).size) return { candidate };
    const message = 'Skipped: an earlier entry has the same page and video.';
    return { problem: { where: candidate.where, field: null, message }, isRepeat: true };
  };
}

export async function* readSpool(file: string): AsyncGenerator<Spooled> {
  const input = createReadStream(file);
  try {
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  } finally {
    input.destroy();
  }
}

// Newer versions of readline also break lines at these two, which JSON leaves as they are.
export const toLine = (item: Spooled): string =>
  `${JSON.stringify(item).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
