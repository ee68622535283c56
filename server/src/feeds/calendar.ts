import type { Core } from '@strapi/strapi';

import { NEVER } from '../catalogue/derive';
import { MOST_TOUCHED, type Touched } from '../catalogue/lifecycles';
import { videoTable } from '../catalogue/table';
import { withDeadline } from '../db/transactions';
import type { App } from '../settings';

// Also how soon dates set by another instance are noticed, and far below a timer's 24-day limit.
const LONGEST_WAIT_MS = 3_600_000;

const DATE_COLUMNS = ['listed_from', 'listed_until'];

/** The first instant after `time` at which a video enters or leaves the feeds. */
async function nextDateAfter(strapi: Core.Strapi, time: number): Promise<number> {
  const dates = DATE_COLUMNS.map((column) =>
    withDeadline(videoTable(strapi).where(column, '>', time).orderBy(column).limit(1).pluck(column))
  );
  return Math.min(NEVER, ...(await Promise.all(dates)).flat().map(Number));
}

async function pagesWithDatesIn(
  strapi: Core.Strapi,
  after: number,
  until: number
): Promise<number[]> {
  const pages = DATE_COLUMNS.map((column) =>
    withDeadline(
      videoTable(strapi)
        .whereBetween(column, [after + 1, until])
        .limit(MOST_TOUCHED)
        .pluck('page_hash')
    )
  );
  return (await Promise.all(pages)).flat();
}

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
      const pages = await pagesWithDatesIn(strapi, seenUntil, now);
      seenUntil = now;
      if (pages.length) onArrived(pages.length < MOST_TOUCHED ? pages : 'all');
    }
  }

  return () => {
    current.abort();
    const { signal } = (current = new AbortController());
    background.keepRunning('Waiting for the next date', () =>
      watch(signal).catch((error) => {
        if (!signal.aborted) throw error;
      })
    );
  };
}
