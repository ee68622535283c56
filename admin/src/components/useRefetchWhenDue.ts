import { useEffect } from 'react';
import type { Listing } from '../../../server/src/shared';

// The server's clock may be behind, and a timer stands still while the computer sleeps.
const WAIT_MS = { least: 1000, most: 60_000 };

/** Reads again when one of these videos goes live or expires. */
export function useRefetchWhenDue(videos: { listing: Listing }[], refetch: () => unknown): void {
  const dates = videos.map(({ listing }) =>
    listing.state === 'scheduled'
      ? listing.date
      : (listing.state === 'listed' && listing.until) || Infinity
  );
  const next = Math.min(...dates);
  useEffect(() => {
    if (next === Infinity) return undefined;
    const timer = setTimeout(
      refetch,
      Math.min(Math.max(next - Date.now(), WAIT_MS.least), WAIT_MS.most)
    );
    return () => clearTimeout(timer);
  });
}
