import { randomUUID } from 'node:crypto';
import fs, { type FileHandle } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

// Readers work through a chunk without a pause, so requests wait for one at most.
const CHUNK_BYTES = 16 * 1024;

/** Opens a file and deletes its name, so that nothing is left of it even after kill -9. */
export async function takeFile(file: string, flags = 'r'): Promise<FileHandle> {
  const handle = await fs.open(file, flags, 0o600);
  await fs.rm(file);
  return handle;
}

export const openScratchFile = (): Promise<FileHandle> =>
  takeFile(path.join(os.tmpdir(), `video-import-${randomUUID()}`), 'wx+');

export async function readBytes(
  file: FileHandle,
  position: number,
  length: number
): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** Unlike a stream, it leaves the file open. */
export async function* chunksOf(file: FileHandle, end = Infinity): AsyncGenerator<Buffer> {
  for (let at = 0, chunk; at < end && (chunk = await readBytes(file, at, CHUNK_BYTES)).length;) {
    at += chunk.length;
    yield chunk;
  }
}
