import type { FileHandle } from 'node:fs/promises';

import type { Bases, ImportProblem } from '../../shared';
import { readBytes } from '../../util/scratch-files';
import { placeImported } from '../identify';
import { toCandidate } from '../mend';
import type { Placed } from '../types';
import { remark, unreadableFile, type Found } from './found';

/** A repeat is counted, but only its problem is kept. */
type Spooled = { candidate: Placed } | { problem: ImportProblem; isRepeat?: boolean };

export const candidatesIn = (batch: Spooled[]): Placed[] =>
  batch.flatMap((item) => ('candidate' in item ? item.candidate : []));

export function createSpooler(locale: string, bases: Bases): (found: Found) => Spooled {
  const seen = new Set<string>();
  return (found) => {
    if ('problem' in found) return { problem: found.problem };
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
    if (seen.size < seen.add(candidate.documentId.slice(-12)).size) return { candidate };
    const message = 'Skipped: an earlier entry has the same page and video.';
    return { ...remark(candidate.where, message), isRepeat: true };
  };
}

export interface Spool {
  add(batch: Spooled[]): Promise<void>;
  read(): AsyncGenerator<Spooled[]>;
}

/** Keeps batches in `file`, so that only one is ever in memory. */
export function createSpool(file: FileHandle): Spool {
  const sizes: number[] = [];
  return {
    async add(batch) {
      const bytes = Buffer.from(JSON.stringify(batch));
      sizes.push(bytes.length);
      await file.writeFile(bytes);
    },
    async *read() {
      let position = 0;
      for (const size of sizes) {
        yield JSON.parse((await readBytes(file, position, size)).toString());
        position += size;
      }
    },
  };
}
