import { EARLIEST_DATE } from '../shared';
import { hashToText } from '../util/hash';

/* A place in an mRSS feed: a time and a hash of the guid, as text that sorts by them. */

export const FEED_ORDER_LENGTH = 20;
const TIME_LENGTH = 10;

export const timePart = (time: number): string =>
  Math.max(0, time - EARLIEST_DATE)
    .toString(36)
    .padStart(TIME_LENGTH, '0');

export const toOrder = (time: number, guid: string): string =>
  timePart(time) + hashToText(guid, FEED_ORDER_LENGTH - TIME_LENGTH);

export const timeOfOrder = (order: string): number =>
  parseInt(order.slice(0, TIME_LENGTH), 36) + EARLIEST_DATE;

export const withTime = (order: string, time: number): string =>
  timePart(time) + order.slice(TIME_LENGTH);
