import dns from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { buffer } from 'node:stream/consumers';

import { Agent, request, type Dispatcher } from 'undici';

import { version } from '../../../package.json';
import { GENERATOR } from '../formats/xml';
import type { App, Settings } from '../settings';
import { isPublicAddress, parseUrl, withoutBrackets, type FetchFailure } from '../shared';

const USER_AGENT = `${GENERATOR}/${version}`;

const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

const EXPLANATIONS: Record<FetchFailure, string> = {
  notPublic:
    'it is not a public http(s) address. To allow its host, add it to outbound.allowedHosts',
  timeout: 'the server took too long to answer',
  unreachable: 'the server could not be reached',
  tooLarge: 'the answer is too large',
  redirects: 'it redirects too many times',
};

export class FetchError extends Error {
  constructor(readonly failure: FetchFailure) {
    super(EXPLANATIONS[failure]);
  }
}

export interface FetchOptions {
  maxBytes: number;
  /** Stop at `maxBytes` and keep what came, rather than fail. */
  truncate?: boolean;
  timeoutMs?: number;
  headers?: Record<string, string>;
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

// The socket connects to the addresses checked here, so a second DNS answer cannot differ.
const lookUpPublic: LookupFunction = (host, options, done) =>
  dns.lookup(host, { ...options, all: true }, (error, found) => {
    if (error) done(error, []);
    else if (!found.every(({ address }) => isPublicAddress(address))) {
      done(new FetchError('notPublic'), []);
    } else if (options.all) done(null, found);
    else done(null, found[0].address, found[0].family);
  });

/** The plugin's only way out to the network. */
export function createClient({ allowedHosts, timeoutMs }: Settings['outbound']): Client {
  const guarded = new Agent({ connect: { lookup: lookUpPublic } });
  const trusting = new Agent();

  function dispatcherFor(url: URL | undefined): Agent {
    if (!url || !/^https?:$/.test(url.protocol)) throw new FetchError('notPublic');
    const port = url.port || (url.protocol === 'https:' ? 443 : 80);
    if ([url.hostname, `${url.hostname}:${port}`].some((host) => allowedHosts.includes(host))) {
      return trusting;
    }
    // An address is never looked up, so it is checked here.
    const address = withoutBrackets(url.hostname);
    if (isIP(address) && !isPublicAddress(address)) throw new FetchError('notPublic');
    return guarded;
  }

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

    async function* capped(body: Dispatcher.ResponseData['body']): AsyncGenerator<Buffer> {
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
        const dispatcher = dispatcherFor(url);
        const { statusCode, headers, body } = await request(String(url), {
          dispatcher,
          headers: { 'user-agent': USER_AGENT, ...options.headers },
          signal: abort.signal,
          // A server that has stopped sending is not given the whole of a long download's time.
          headersTimeout: timeoutMs,
          bodyTimeout: timeoutMs,
        }).catch(fail);
        // Dropping a body raises an error on it, which nobody else is there to hear.
        body.on('error', () => undefined);
        const header = (name: string): string => [headers[name] ?? ''].flat().join('\n');
        if (!REDIRECTS.includes(statusCode) || !header('location')) {
          return await use({ status: statusCode, url: String(url), header }, capped(body));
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
      stream(url, options, async (reply, body) => ({ ...reply, body: await buffer(body) })),
    async close() {
      await Promise.all([guarded.destroy(), trusting.destroy()]);
    },
  };
}
