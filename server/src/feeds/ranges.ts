import { PAGE_HASH_BITS } from '../catalogue/derive';

/** The pages whose hash starts with these `bits`. A sitemap file is one range. */
export interface Range {
  bits: number;
  prefix: number;
}

export interface Load {
  videos: number;
  bytes: number;
}

export const WHOLE: Range = { bits: 0, prefix: 0 };

/** What the index aims for: small enough to rebuild at once, and within the 2010 limits. */
export const TARGET: Load = { videos: 1000, bytes: 8_000_000 };

/** The protocol's limits, less room for the frame. */
export const FILE_LIMIT: Load = { videos: 50_000, bytes: 49_990_000 };

export const isWithin = (load: Load, limit: Load): boolean =>
  load.videos <= limit.videos && load.bytes <= limit.bytes;

export const canSplit = ({ bits }: Range): boolean => bits < PAGE_HASH_BITS;

export const rangeAround = (hash: number, bits: number): Range => ({
  bits,
  prefix: hash >> (PAGE_HASH_BITS - bits),
});

export const halvesOf = ({ bits, prefix }: Range): Range[] =>
  [0, 1].map((bit) => ({ bits: bits + 1, prefix: prefix * 2 + bit }));

export const parentOf = ({ bits, prefix }: Range): Range => ({
  bits: bits - 1,
  prefix: prefix >> 1,
});

/** First and last hash. */
export function boundsOf({ bits, prefix }: Range): [number, number] {
  const width = 2 ** (PAGE_HASH_BITS - bits);
  return [prefix * width, (prefix + 1) * width - 1];
}

export const contains = (range: Range, hash: number): boolean =>
  rangeAround(hash, range.bits).prefix === range.prefix;

export const nameOf = ({ bits, prefix }: Range): string => `${bits}-${prefix}`;

export function parseRange(name: string): Range | undefined {
  const [, bits, prefix] = /^([1-9]\d?)-(0|[1-9]\d{0,9})$/.exec(name)?.map(Number) ?? [];
  return bits <= PAGE_HASH_BITS && prefix < 2 ** bits ? { bits, prefix } : undefined;
}
