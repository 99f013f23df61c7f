// The scripted docker's state. Calls overlap, as when the screen polls during `up`, so only changes are written.
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

export const readState = (file) => JSON.parse(readFileSync(file, 'utf8'));

export function changeState(file, change) {
  const next = `${file}.${process.pid}`;
  writeFileSync(next, JSON.stringify({ ...readState(file), ...change }));
  renameSync(next, file);
}

export const recordCall = (file, args) => appendFileSync(`${file}.calls`, `${JSON.stringify(args)},`);

export const readCalls = (file) =>
  existsSync(`${file}.calls`) ? JSON.parse(`[${readFileSync(`${file}.calls`, 'utf8').slice(0, -1)}]`) : [];
