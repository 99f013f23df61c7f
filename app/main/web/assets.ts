// The built screens, as both the loopback server and the desktop window's protocol serve them.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The widget and graph libraries add style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

export const SECURITY_HEADERS = {
  'Content-Security-Policy': CONTENT_POLICY.join('; '),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

/** No part may start with a dot, so a path cannot leave the folder. */
const ASSET_PATH = /^(?:\/[\w-][\w.-]*)+$/;

export async function readAsset(pathname: string) {
  const path = pathname === '/' ? '/index.html' : pathname;
  const type = CONTENT_TYPES[extname(path)];
  if (!type || !ASSET_PATH.test(path)) return undefined;
  const body = await readFile(join(import.meta.dirname, 'renderer', path)).catch(() => undefined);
  return body && { body, headers: { ...SECURITY_HEADERS, 'Content-Type': type } };
}
