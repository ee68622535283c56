/** Lengths count code points. Each limit is Google's, the XSD's or the sitemap protocol's unless noted. */
export const LIMITS = {
  title: 100,
  description: 2048,
  uploader: 255,
  category: 256,
  tag: 256,
  tags: 32,
  url: 2048,
  shortestPageUrl: 12,
  duration: 28_800,
  rating: 5,
  videosPerPage: 1000,
  thumbnailWidth: 60,
  thumbnailHeight: 30,
  shortestWithMoments: 30,
  // Ours: far more than any player shows.
  keyMoments: 100,
  momentName: 256,
  captionTracks: 100,
  // Ours: one of each type in 60 currencies, with room to spare.
  prices: 250,
  // Ours: how many videos one entry of a source can give.
  videosPerEntry: 5000,
  // Ours: how much is read of a text from elsewhere, markup included, and of any other value.
  rawText: 100_000,
  rawValue: 32_768,
  // Ours: what an integer column holds on every database.
  integer: 2 ** 31 - 1,
} as const;
