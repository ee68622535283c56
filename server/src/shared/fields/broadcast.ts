import { Violation, w3cDate } from '../video';
import { BOOLEAN, DATE, sitemapTag, yesNo } from './kinds';
import type { FieldSpec } from './spec';

export const live: FieldSpec<boolean> = {
  ...BOOLEAN,
  label: 'Live stream',
  warn: (isLive, _, video) =>
    isLive && !video.broadcastStart ? new Violation('noBroadcast') : undefined,
  sitemap: sitemapTag('video:live', yesNo),
  mrss: {
    read: ({ text }) => (text('dcterms:type') === 'live-video' ? 'yes' : undefined),
    item: (isLive, xml) => (isLive ? xml.text('dcterms:type', 'live-video') : ''),
  },
  jsonLd: null,
};

const TIME = {
  ...DATE,
  applies: (values) => values.live || values.broadcastStart || values.broadcastEnd,
  sitemap: null,
  mrss: null,
} satisfies Partial<FieldSpec<number>>;

export const broadcastStart: FieldSpec<number> = {
  ...TIME,
  label: 'Broadcast start',
  conflict: (video, isMissing) =>
    video.broadcastEnd !== undefined && isMissing('broadcastStart')
      ? new Violation('halfBroadcast')
      : undefined,
  jsonLd: (start, { broadcastEnd: end = start }) => ({
    publication: {
      '@type': 'BroadcastEvent',
      isLiveBroadcast: true,
      startDate: w3cDate(start),
      endDate: w3cDate(end),
    },
  }),
};

export const broadcastEnd: FieldSpec<number> = {
  ...TIME,
  label: 'Broadcast end',
  hint: 'The replay stays listed until the expiration date.',
  conflict({ broadcastStart: start, broadcastEnd: end = Infinity }, isMissing) {
    if (start === undefined) return undefined;
    if (isMissing('broadcastEnd')) return new Violation('halfBroadcast');
    return end <= start ? new Violation('broadcastEndsFirst') : undefined;
  },
  // Written with the start.
  jsonLd: null,
};
