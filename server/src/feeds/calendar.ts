import { MOST_TOUCHED, type Touched } from '../catalogue/lifecycles';
import type { App } from '../settings';
import { nextDateAfter, pagesWithDatesIn } from './queries';

// Also how soon dates set by another instance are noticed, and far below a timer's 24-day limit.
const LONGEST_WAIT_MS = 3_600_000;

/** Reports the pages whose dates arrive. Each call of the result looks anew. */
export function watchCalendar(
  { strapi, background }: App,
  onArrived: (touched: Touched) => void
): () => void {
  let seenUntil = Date.now();
  let current = new AbortController();

  async function watch(replaced: AbortSignal): Promise<void> {
    while (!replaced.aborted) {
      const wait = (await nextDateAfter(strapi, seenUntil)) - Date.now();
      await background.sleep(Math.min(Math.max(wait, 0), LONGEST_WAIT_MS), replaced);
      const now = Date.now();
      const pages = await pagesWithDatesIn(strapi, seenUntil, now, MOST_TOUCHED);
      seenUntil = now;
      if (pages.length) onArrived(pages.length < MOST_TOUCHED ? pages : 'all');
    }
  }

  return () => {
    current.abort();
    const { signal } = (current = new AbortController());
    background.start('Waiting for the next date', () =>
      watch(signal).catch((error) => {
        if (!signal.aborted) throw error;
      })
    );
  };
}
