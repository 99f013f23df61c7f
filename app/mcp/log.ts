import { pino, destination, levels, type Logger } from 'pino';
import type { Launch } from './config/environment.ts';

export type Log = Logger;

/** Logs go to stderr. They name tools, codes and timings, never memory text or secrets. */
export function createLog({ logLevel, debug }: Launch): Log {
  const isKnown = logLevel !== undefined && (logLevel === 'silent' || logLevel in levels.values);
  const level = isKnown ? logLevel : debug ? 'debug' : 'info';
  return pino({ level, base: { pid: process.pid } }, destination({ fd: 2, sync: true }));
}
