import dns from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { promisify } from 'node:util';

import { Agent, ProxyAgent, type Dispatcher } from 'undici';

import type { Settings } from '../settings';
import { isPublicAddress, withoutBrackets } from '../shared';
import { FetchError } from './errors';

/* Which way a request may leave: straight or through the app's proxy, and to which address. */

export interface Route {
  dispatcher: Dispatcher;
  /** What to connect to. The Host header still names the host that was asked for. */
  target: URL;
}

export interface Routes {
  to(url: URL): Promise<Route>;
  close(): Promise<void>;
}

const lookUp = (host: string, options?: dns.LookupOptions): Promise<dns.LookupAddress[]> =>
  promisify<string, dns.LookupAllOptions, dns.LookupAddress[]>(dns.lookup)(host, {
    ...options,
    all: true,
  });

const arePublic = (found: dns.LookupAddress[]): boolean =>
  found.every(({ address }) => isPublicAddress(address));

async function publicAddresses(
  host: string,
  options?: dns.LookupOptions
): Promise<dns.LookupAddress[]> {
  const found = await lookUp(host, options);
  if (!arePublic(found)) throw new FetchError('notPublic');
  return found;
}

// The socket connects to the addresses checked here, so a second DNS answer cannot differ.
const lookUpPublic: LookupFunction = (host, options, done) =>
  void publicAddresses(host, options).then(
    (found) => (options.all ? done(null, found) : done(null, found[0].address, found[0].family)),
    (error) => done(error, [])
  );

export function createRoutes({ allowedHosts, proxies = {} }: Settings['outbound']): Routes {
  const guarded = new Agent({ connect: { lookup: lookUpPublic } });
  const trusting = new Agent();
  const throughProxy = new Map(
    Object.entries(proxies).flatMap(([scheme, uri]) =>
      uri ? [[`${scheme}:`, new ProxyAgent(uri)]] : []
    )
  );

  function isAllowed({ hostname, port, protocol }: URL): boolean {
    const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    return allowedHosts.includes(hostname) || allowedHosts.includes(withPort);
  }

  async function to(url: URL): Promise<Route> {
    if (!/^https?:$/.test(url.protocol)) throw new FetchError('notPublic');
    const host = withoutBrackets(url.hostname);
    const proxy = throughProxy.get(url.protocol);
    if (isAllowed(url)) {
      // A host of the app's own network is not behind the proxy. One that only the proxy can look up is.
      const isOutside = proxy && arePublic(await lookUp(host).catch(() => []));
      return { dispatcher: isOutside ? proxy : trusting, target: url };
    }
    // An address is never looked up, so it is checked here.
    if (isIP(host) && !isPublicAddress(host)) throw new FetchError('notPublic');
    if (!proxy) return { dispatcher: guarded, target: url };

    // The proxy is given the address that was checked. Given the name, it could find a private one.
    const found = await publicAddresses(host);
    const { address, family } = found.find(({ family }) => family === 4) ?? found[0];
    const target = new URL(url);
    target.hostname = family === 6 ? `[${address}]` : address;
    return { dispatcher: proxy, target };
  }

  return {
    to,
    async close() {
      await Promise.all(
        [guarded, trusting, ...throughProxy.values()].map((agent) => agent.destroy())
      );
    },
  };
}
