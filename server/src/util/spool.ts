import { openScratchFile, readBytes } from './scratch-files';

export interface Spool<Item> {
  add(batch: Item[]): Promise<void>;
  /** The batches as they were added. It can be called again. */
  read(): AsyncGenerator<Item[]>;
  close(): Promise<void>;
}

/** Keeps batches on disk as JSON, so that only one is ever in memory. */
export async function openSpool<Item>(): Promise<Spool<Item>> {
  const file = await openScratchFile();
  const sizes: number[] = [];
  return {
    async add(batch) {
      const bytes = Buffer.from(JSON.stringify(batch));
      sizes.push(bytes.length);
      await file.writeFile(bytes);
    },
    async *read() {
      let position = 0;
      for (const size of sizes) {
        yield JSON.parse((await readBytes(file, position, size)).toString());
        position += size;
      }
    },
    close: () => file.close(),
  };
}
