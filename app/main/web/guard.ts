import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** A foreign Host is another site's name pointed at this address, and a foreign Origin is another site's page. */
export function isOwnPage({ headers: { host = '', origin }, socket }: IncomingMessage): boolean {
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  const isOwnHost = host === `127.0.0.1${port}` || host === `localhost${port}`;
  return isOwnHost && (origin === undefined || origin === `http://${host}`);
}

export function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const given = Buffer.from(headers.authorization ?? '');
  const expected = Buffer.from(`Bearer ${token}`);
  return given.length === expected.length && timingSafeEqual(given, expected);
}
