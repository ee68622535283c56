import { pipeline, type Readable, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

import { request } from 'undici';

import { version } from '../../../package.json';
import { GENERATOR } from '../formats/xml';
import type { App, Settings } from '../settings';
import { parseUrl } from '../shared';
import { FetchError } from './errors';
import { createRoutes } from './routes';

const USER_AGENT = `${GENERATOR}/${version}`;

const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

// Some servers compress whether or not they were asked to.
const UNPACKERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export interface FetchOptions {
  maxBytes: number;
  /** Stop at `maxBytes` and keep what came, rather than fail. */
  truncate?: boolean;
  timeoutMs?: number;
  headers?: Record<string, string>;
  /** Undo a Content-Encoding. `maxBytes` then counts what comes out. */
  unpack?: boolean;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  /** Where the redirects ended. */
  url: string;
  header(name: string): string;
}

export interface Client {
  /** The body must be read inside `use`; whatever is left of it is dropped. */
  stream<Result>(
    url: string,
    options: FetchOptions,
    use: (reply: Reply, body: AsyncIterable<Buffer>) => Promise<Result>
  ): Promise<Result>;
  get(url: string, options: FetchOptions): Promise<Reply & { body: Buffer }>;
  close(): Promise<void>;
}

export type AppWithClient = App & { client: Client };

/** The plugin's only way out to the network. */
export function createClient(settings: Settings['outbound']): Client {
  const { timeoutMs } = settings;
  const routes = createRoutes(settings);

  const stream: Client['stream'] = async (start, options, use) => {
    options.signal?.throwIfAborted();
    const abort = new AbortController();
    const timer = setTimeout(
      () => abort.abort(new FetchError('timeout')),
      options.timeoutMs ?? timeoutMs
    );
    const cancel = (): void => abort.abort();
    options.signal?.addEventListener('abort', cancel);

    function fail(error: unknown): never {
      options.signal?.throwIfAborted();
      const cause: unknown = abort.signal.reason ?? error;
      if (cause instanceof FetchError) throw cause;
      throw new FetchError(
        /TIME_?D?OUT/.test(String(Object(cause).code)) ? 'timeout' : 'unreachable'
      );
    }

    async function* capped(body: Readable): AsyncGenerator<Buffer> {
      let room = options.maxBytes;
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          if (chunk.length > room && !options.truncate) throw new FetchError('tooLarge');
          yield chunk.subarray(0, room);
          room -= chunk.length;
          if (room <= 0 && options.truncate) return;
        }
      } catch (error) {
        fail(error);
      }
    }

    try {
      let url = parseUrl(start);
      for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
        if (!url) throw new FetchError('notPublic');
        const { dispatcher, target } = await routes.to(url).catch(fail);
        const { statusCode, headers, body } = await request(target, {
          dispatcher,
          headers: { host: url.host, 'user-agent': USER_AGENT, ...options.headers },
          signal: abort.signal,
          // A server that has stopped sending is not given the whole of a long download's time.
          headersTimeout: timeoutMs,
          bodyTimeout: timeoutMs,
        }).catch(fail);
        // Dropping a body raises an error on it, which nobody else is there to hear.
        body.on('error', () => undefined);
        const header = (name: string): string => [headers[name] ?? ''].flat().join('\n');
        if (!REDIRECTS.includes(statusCode) || !header('location')) {
          const unpacker =
            options.unpack &&
            statusCode === 200 &&
            UNPACKERS.get(header('content-encoding').toLowerCase());
          const content = unpacker ? pipeline(body, unpacker(), () => undefined) : body;
          return await use({ status: statusCode, url: String(url), header }, capped(content));
        }
        body.destroy();
        url = parseUrl(header('location'), String(url));
      }
      throw new FetchError('redirects');
    } finally {
      clearTimeout(timer);
      options.signal?.removeEventListener('abort', cancel);
      abort.abort();
    }
  };

  return {
    stream,
    get: (url, options) =>
      stream(url, { ...options, unpack: true }, async (reply, body) => ({
        ...reply,
        body: await buffer(body),
      })),
    close: routes.close,
  };
}
