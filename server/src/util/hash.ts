import { hash } from 'node:crypto';

const sha256 = (content: string | Buffer): string => hash('sha256', content, 'hex');

/** A whole number of at most 32 bits. Stored in rows, so it must never change. */
export const hashToBits = (text: string, bits: number): number =>
  parseInt(sha256(text).slice(0, 8), 16) >>> (32 - bits);

const POWERS_OF_36 = Array.from({ length: 33 }, (_, power) => 36n ** BigInt(power));

/** Lower-case letters and digits, at most 32. Stored in rows too. */
export const hashToText = (content: string | Buffer, length: number): string =>
  (BigInt(`0x${sha256(content).slice(0, 48)}`) % POWERS_OF_36[length])
    .toString(36)
    .padStart(length, '0');
