import fs from 'node:fs/promises';
import path from 'node:path';

import { keyOf } from '../../catalogue/derive';
import type { ImportProblem } from '../../shared/public-types';
import type { Bases } from '../../shared/video/types';
import { hashToText } from '../../util/hash';
import { toCandidate } from '../mend';
import { unreadableFile, type Candidate, type Found } from '../types';

/** A repeat is counted, but only its problem is kept. */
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

/** Keeps batches in `folder`, a file each, so that only one is ever in memory. */
export function createSpool(folder: string): {
  add(batch: Spooled[]): Promise<void>;
  read(): AsyncGenerator<Spooled[]>;
} {
  let count = 0;
  const fileOf = (batch: number): string => path.join(folder, `${batch}.json`);
  return {
    add: (batch) => fs.writeFile(fileOf(count++), JSON.stringify(batch)),
    async *read() {
      for (let at = 0; at < count; at++) yield JSON.parse(await fs.readFile(fileOf(at), 'utf8'));
    },
  };
}
