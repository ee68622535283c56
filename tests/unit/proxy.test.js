const dns = require('node:dns');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const tls = require('node:tls');

// One loopback address stands in for a public one, so that no fault can send a request further.
jest.mock('../../server/src/shared/rules/warnings', () => ({
  ...jest.requireActual('../../server/src/shared/rules/warnings'),
  isPublicAddress: (address) => address === '127.0.0.2',
}));

const { createClient } = require('../../server/src/outbound/client');
const { startMock } = require('../support/http');

const ADDRESSES = { 'public.example': '127.0.0.2', 'private.example': '127.0.0.1' };
let site, secure, proxy, client, tunnels, serverNames, port;

beforeEach(async () => {
  [tunnels, serverNames] = [[], []];
  site = await startMock({ '*': { body: 'here' } });
  port = new URL(site.url).port;
  secure = tls.createServer({
    SNICallback: (name, done) => (serverNames.push(name), done(new Error('No certificate'))),
  });
  proxy = http.createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    const far = net.connect(url.endsWith(`:${port}`) ? port : secure.address().port, '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const [from, to] of [
      [socket, far],
      [far, socket],
    ]) {
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await Promise.all(
    [secure, proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening'))
  );
  const uri = `http://127.0.0.1:${proxy.address().port}`;
  client = createClient({
    allowedHosts: ['only-proxy.example', site.host],
    timeoutMs: 5000,
    proxies: { http: uri, https: uri },
  });
  jest.spyOn(dns, 'lookup').mockImplementation((host, _, done) => {
    const address = net.isIP(host) ? host : ADDRESSES[host];
    return address ? done(null, [{ address, family: 4 }]) : done(new Error('Unknown host'));
  });
});
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all([client, site, secure, proxy].map((each) => each.close()));
});

const get = (url) => client.get(url, { maxBytes: 100 });

test('the proxy is given the address that was checked, and the site its own name', async () => {
  const url = `http://public.example:${port}/a`;
  expect(await get(url)).toMatchObject({ url, status: 200 });
  expect([tunnels, site.requests[0].headers.host]).toEqual([
    [`127.0.0.2:${port}`],
    `public.example:${port}`,
  ]);
});

test('TLS asks for the certificate of the name', async () => {
  await expect(get(`https://public.example:${secure.address().port}/`)).rejects.toMatchObject({
    failure: 'unreachable',
  });
  expect(serverNames).toEqual(['public.example']);
});

test('a private or unknown host is refused before the proxy hears of it, after a redirect too', async () => {
  site.routes['/hop'] = { status: 302, headers: { location: `http://private.example:${port}/` } };
  await expect(get(`${site.url}/hop`)).rejects.toMatchObject({ failure: 'notPublic' });
  await expect(get(`http://unknown.example:${port}/`)).rejects.toMatchObject({
    failure: 'unreachable',
  });
  expect([tunnels, site.requests.length]).toEqual([[], 1]);
});

test('an allowed host that only the proxy can look up goes by its name', async () => {
  await get(`http://only-proxy.example:${port}/`);
  expect(tunnels).toEqual([`only-proxy.example:${port}`]);
});
