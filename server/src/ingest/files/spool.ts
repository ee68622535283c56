import fs from 'node:fs/promises';
import path from 'node:path';

import type { Bases, ImportProblem } from '../../shared';
import { placeImported } from '../identify';
import { toCandidate } from '../mend';
import type { Placed } from '../types';
import { remark, unreadableFile, type Found } from './found';

/** A repeat is counted, but only its problem is kept. */
type Spooled = { candidate: Placed } | { problem: ImportProblem; isRepeat?: boolean };

export function createSpooler(locale: string, bases: Bases): (found: Found) => Spooled {
  const seen = new Set<string>();
  return (found) => {
    if ('problem' in found) return found;
    if ('link' in found) {
      if (found.kind === 'sitemap') {
        throw unreadableFile(
          'this is a sitemap index, which holds no videos. Import it by its URL.'
        );
      }
      return remark(
        'feed',
        'This is one page of a longer feed. To get the other pages, import it by its URL.'
      );
    }
    const candidate = placeImported(toCandidate(found.video, bases), locale, bases);
    if (seen.size < seen.add(candidate.documentId).size) return { candidate };
    const message = 'Skipped: an earlier entry has the same page and video.';
    return { ...remark(candidate.where, message), isRepeat: true };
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
