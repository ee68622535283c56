import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';

import { LRUCache } from 'lru-cache';

import type { App } from '../settings';
import { PLUGIN_ID } from '../shared';
import { describeError } from '../util/background';
import type { Body } from './body';

const MEMORY_BYTES = 16 * 2 ** 20;
// Every file counts for at least this, which bounds their number too.
const SMALLEST_CHARGE = 16 * 1024;
const SEAL_BYTES = 32;
const OWN_FILE = /\.feed(?:\.[\w-]+\.part)?$/;

const chargeFor = (bytes: number): number => Math.max(bytes, SMALLEST_CHARGE);

/** Ties the bytes to their key: an outdated file and a damaged one both fail to match. */
const sealOf = ({ key, gzipped }: Body): Buffer =>
  createHash('sha256').update(key).update(gzipped).digest();

/** Holds one body for each slot, in memory and on disk. Losing any of it costs only time. */
export interface Store {
  get(slot: string, key: string): Promise<Body | undefined>;
  set(slot: string, body: Body): void;
}

export function createStore({ strapi, settings, background }: App): Store {
  const { directory, maxBytes } = settings.cache;
  const memory = new LRUCache<string, Body>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (body) => chargeFor(body.gzipped.length),
  });
  const onDisk = new LRUCache<string, number>({
    maxSize: Math.max(Math.floor(maxBytes), 1),
    sizeCalculation: chargeFor,
    dispose(_, file, reason) {
      if (reason === 'evict') {
        background.start('Trimming the cache', () => fs.rm(file, { force: true }));
      }
    },
  });
  const fileOf = (slot: string): string => path.join(directory, `${slot}.feed`);
  let warned = false;

  background.start('Reading the cache folder', async () => {
    for (const name of await fs.readdir(directory).catch(() => [])) {
      const file = path.join(directory, name);
      const stats = OWN_FILE.test(name) && (await fs.stat(file).catch(() => undefined));
      if (stats && !onDisk.has(file)) onDisk.set(file, stats.size);
      background.signal.throwIfAborted();
    }
  });

  async function write(file: string, body: Body): Promise<void> {
    const part = `${file}.${randomUUID()}.part`;
    try {
      await fs.mkdir(directory, { recursive: true });
      await fs.writeFile(part, [sealOf(body), body.gzipped]);
      await fs.rename(part, file);
      // The size is recounted only for a new entry.
      onDisk.delete(file);
      onDisk.set(file, body.gzipped.length);
    } catch (error) {
      if (!warned) {
        strapi.log.warn(`[${PLUGIN_ID}] Feeds are cached in memory only: ${describeError(error)}`);
      }
      warned = true;
      await fs.rm(part, { force: true }).catch(() => undefined);
    }
  }

  return {
    async get(slot, key) {
      const remembered = memory.get(slot);
      if (remembered?.key === key) return remembered;
      const stored = await fs.readFile(fileOf(slot)).catch(() => undefined);
      const body = stored && { key, gzipped: stored.subarray(SEAL_BYTES) };
      if (!body || !sealOf(body).equals(stored.subarray(0, SEAL_BYTES))) return undefined;
      onDisk.get(fileOf(slot));
      memory.set(slot, body);
      return body;
    },
    set(slot, body) {
      memory.set(slot, body);
      if (chargeFor(body.gzipped.length) > maxBytes) return;
      background.start('Caching a feed', () => write(fileOf(slot), body));
    },
  };
}
