import { createHash } from 'node:crypto';

const sha256 = (content: string | Buffer): Buffer => createHash('sha256').update(content).digest();

/** A whole number of at most 32 bits. Stored in rows, so it must never change. */
export const hashToBits = (text: string, bits: number): number =>
  sha256(text).readUInt32BE() >>> (32 - bits);

/** Lower-case letters and digits, at most 32. Stored in rows too. */
export const hashToText = (content: string | Buffer, length: number): string =>
  BigInt(`0x${sha256(content).toString('hex', 0, 24)}`)
    .toString(36)
    .padStart(length, '0')
    .slice(-length);
