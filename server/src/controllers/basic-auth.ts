import { hash, timingSafeEqual } from 'node:crypto';
import type { Context } from 'koa';
import type { NamedFeed } from '../shared';

// Digests are of one length, so the time that comparing takes tells nothing of the password.
const digestOf = (credentials: Buffer | string): Buffer => hash('sha256', credentials, 'buffer');

/** Whether a request has these credentials. If not, it is answered with 401. */
export function admits(ctx: Context, { user, password }: NonNullable<NamedFeed['auth']>): boolean {
  const given = Buffer.from(/^basic +(\S+)$/i.exec(ctx.get('Authorization'))?.[1] ?? '', 'base64');
  ctx.vary('Authorization');
  if (timingSafeEqual(digestOf(given), digestOf(`${user}:${password}`))) return true;
  ctx.status = 401;
  ctx.set('WWW-Authenticate', 'Basic realm="Video feed", charset="UTF-8"');
  ctx.body = 'This feed needs a user name and a password.';
  return false;
}
