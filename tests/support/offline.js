// Tests reach nothing but their own servers: every name but localhost fails to resolve.
const dns = require('node:dns');
const net = require('node:net');

const { lookup } = dns;

dns.lookup = (host, ...rest) => {
  if (host === 'localhost' || net.isIP(host)) return lookup(host, ...rest);
  const error = Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: 'ENOTFOUND' });
  process.nextTick(rest.at(-1), error);
};
