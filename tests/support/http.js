const http = require('node:http');
const { gunzipSync } = require('node:zlib');

const agent = new http.Agent({ keepAlive: true, timeout: 2000 });

/** Plain node:http, because fetch() adds headers of its own and hides the encoding. */
function request(url, { method = 'GET', headers = {}, json, token } = {}) {
  const sent = {
    'accept-encoding': 'gzip',
    ...(json && { 'content-type': 'application/json' }),
    ...(token && { authorization: `Bearer ${token}` }),
    ...headers,
  };
  return new Promise((resolve, reject) => {
    const outgoing = http.request(url, { method, headers: sent, agent }, (response) => {
      const chunks = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => {
        const raw = Buffer.concat(chunks);
        const gzipped = response.headers['content-encoding'] === 'gzip' && raw.length > 0;
        resolve({
          status: response.statusCode,
          headers: response.headers,
          raw,
          get text() {
            return (gzipped ? gunzipSync(raw) : raw).toString();
          },
          get body() {
            return JSON.parse(this.text);
          },
        });
      });
    });
    outgoing.on('error', (error) => {
      // The server closed an idle connection just as it was used again.
      if (!outgoing.reusedSocket || error.code !== 'ECONNRESET') return reject(error);
      resolve(request(url, { method, headers, json, token }));
    });
    outgoing.end(json && JSON.stringify(json));
  });
}

/** A server on loopback. `routes` maps a path to a handler or to `{ status, headers, body }`. */
async function startMock(routes = {}) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const url = new URL(incoming.url, 'http://mock');
    requests.push({ path: url.pathname, query: url.searchParams, headers: incoming.headers });
    const route = routes[url.pathname] ?? routes['*'] ?? { status: 404 };
    const answer = typeof route === 'function' ? await route(url, response, incoming) : route;
    if (answer) response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const host = `127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { host, url: `http://${host}`, routes, requests, close };
}

module.exports = { request, startMock };
