import { MOST_TOUCHED, type Touched } from '../catalogue/lifecycles';
import type { Background } from '../util/background';

const QUIET_MS = 150;
const LONGEST_PAUSE_MS = 3000;

/** Rebuilds what `touched` affects, and calls `pause` before each file. */
type Rebuild = (touched: Touched, pause: () => Promise<void>) => Promise<void>;

/** Merges bursts of writes into one rebuild, which gives way for as long as writes keep coming. */
export function createRegenerator(
  background: Background,
  rebuild: Rebuild
): (touched: Touched) => void {
  let pending: Set<number> | 'all' | undefined;
  let lastWrite = 0;
  let running = false;

  async function pause(): Promise<void> {
    background.signal.throwIfAborted();
    const deadline = performance.now() + LONGEST_PAUSE_MS;
    const remaining = (): number => Math.min(lastWrite + QUIET_MS, deadline) - performance.now();
    while (remaining() > 0) await background.sleep(remaining());
  }

  async function work(): Promise<void> {
    try {
      await pause();
      const touched = pending === 'all' ? pending : [...(pending ?? [])];
      pending = undefined;
      await rebuild(touched, pause);
    } finally {
      running = false;
      if (pending) start();
    }
  }

  function start(): void {
    running = true;
    background.start('Regenerating the feeds', work);
  }

  return (touched) => {
    lastWrite = performance.now();
    pending ??= new Set();
    if (touched === 'all' || pending === 'all' || pending.size > MOST_TOUCHED) pending = 'all';
    else for (const hash of touched) pending.add(hash);
    if (!running) start();
  };
}
