import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';

import type { App } from '../settings';
import { PLUGIN_ID } from '../shared';
import { describeError } from '../util/background';
import type { Body } from './body';
import { createShelves, RANKS, type Rank } from './shelves';

const MEMORY_BYTES = 16 * 2 ** 20;
const SEAL_BYTES = 32;
const OWN_FILE = /^(?<slot>.*?)(?:\.(?<rank>index|page|other))?\.feed(?<part>\.[\w-]+\.part)?$/;

const sealOf = (parts: Buffer[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();

/** A seal against damage, a line of JSON, and the gzipped bytes. */
function toFile({ gzipped, ...about }: Body): Buffer[] {
  const parts = [Buffer.from(`${JSON.stringify(about)}\n`), gzipped];
  return [sealOf(parts), ...parts];
}

function fromFile(file: Buffer): Body | undefined {
  const content = file.subarray(SEAL_BYTES);
  if (!sealOf([content]).equals(file.subarray(0, SEAL_BYTES))) return undefined;
  const lineEnd = content.indexOf('\n');
  const about: Omit<Body, 'gzipped'> = JSON.parse(content.toString('utf8', 0, lineEnd));
  return { ...about, gzipped: content.subarray(lineEnd + 1) };
}

/** Holds one body for each slot, in memory and on disk. Losing any of it costs only time. */
export interface Store {
  /** It may be outdated. */
  get(slot: string): Promise<Body | undefined>;
  set(slot: string, rank: Rank, body: Body): void;
}

export function createStore({ strapi, settings, background }: App): Store {
  const { directory, maxBytes } = settings.cache;
  const memory = createShelves<Body>(MEMORY_BYTES);
  const onDisk = createShelves<string>(maxBytes);
  // The name holds the rank, so that a restart forgets none.
  const fileOf = (slot: string, rank: Rank): string => path.join(directory, `${slot}.${rank}.feed`);
  let warned = false;

  async function track(slot: string, rank: Rank, file: string, bytes: number): Promise<void> {
    for (const gone of onDisk.set(slot, rank, file, bytes)) await fs.rm(gone, { force: true });
  }

  background.start('Reading the cache folder', async () => {
    for (const name of await fs.readdir(directory).catch(() => [])) {
      const file = path.join(directory, name);
      const { slot, rank = 'other', part } = OWN_FILE.exec(name)?.groups ?? {};
      const stats = slot && (await fs.stat(file).catch(() => undefined));
      // A file that was being written, or that has no rank, is in no slot and goes first.
      const isStray =
        part !== undefined || file !== fileOf(slot, rank as Rank) || onDisk.get(slot) !== undefined;
      if (stats && onDisk.get(slot) !== file) {
        await track(isStray ? name : slot, isStray ? 'other' : (rank as Rank), file, stats.size);
      }
      background.signal.throwIfAborted();
    }
  });

  async function write(slot: string, rank: Rank, body: Body): Promise<void> {
    const file = fileOf(slot, rank);
    const part = `${file}.${randomUUID()}.part`;
    try {
      await fs.mkdir(directory, { recursive: true });
      await fs.writeFile(part, toFile(body));
      await fs.rename(part, file);
      await track(slot, rank, file, body.gzipped.length);
    } catch (error) {
      if (!warned) {
        strapi.log.warn(`[${PLUGIN_ID}] Feeds are cached in memory only: ${describeError(error)}`);
      }
      warned = true;
      await fs.rm(part, { force: true }).catch(() => undefined);
    }
  }

  return {
    async get(slot) {
      const remembered = memory.get(slot);
      if (remembered) return remembered;
      const known = onDisk.get(slot);
      for (const rank of RANKS.filter((rank) => !known || known === fileOf(slot, rank))) {
        const stored = await fs.readFile(fileOf(slot, rank)).catch(() => undefined);
        const body = stored && fromFile(stored);
        if (!body) continue;
        memory.set(slot, rank, body, body.gzipped.length);
        return body;
      }
      return undefined;
    },
    set(slot, rank, body) {
      memory.set(slot, rank, body, body.gzipped.length);
      if (body.gzipped.length < maxBytes) {
        background.start('Caching a feed', () => write(slot, rank, body));
      }
    },
  };
}
