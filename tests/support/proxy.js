const net = require('node:net');

/** Stands between Strapi and its database server, where a test can break the connections. */
async function startProxy(database) {
  const { host, port } = database.connection;
  const links = new Set();
  let isUp = true;
  let faults = [];

  const server = net.createServer((client) => {
    if (!isUp) return client.destroy();
    const upstream = net.connect(port, host);
    const link = { drop: () => [client, upstream].forEach((socket) => socket.destroy()) };
    links.add(link);
    for (const socket of [client, upstream]) {
      socket.unref().on('error', () => {});
      socket.on('close', () => (links.delete(link), link.drop()));
    }
    client.on('data', (bytes) => {
      const fault = !link.isSilent && faults.find(({ sql }) => sql.test(bytes.toString('latin1')));
      if (fault) {
        faults = faults.filter((other) => other !== fault);
        fault.apply(link);
      }
      if (!link.isSilent) upstream.write(bytes);
    });
    upstream.pipe(client);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());

  const connection = { ...database.connection, port: server.address().port };
  return {
    env: { DATABASE: JSON.stringify({ ...database, connection }) },
    cut: () => ((isUp = false), links.forEach((link) => link.drop())),
    restore: () => (isUp = true),
    /** The next connection to send such SQL stays open, and never answers again. */
    silenceAt: (sql) => faults.push({ sql, apply: (link) => (link.isSilent = true) }),
    /** The next connection to send such SQL is closed. */
    dropAt: (sql) => faults.push({ sql, apply: (link) => ((link.isSilent = true), link.drop()) }),
    waiting: () => faults.length,
  };
}

module.exports = { startProxy };
