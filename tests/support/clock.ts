import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScratchHome } from './home.ts';

/** The time as the servers given this clock see it. It runs like the real one until it is set, then stands still. */
export interface Clock {
  now(): number;
  /** Both return the new time. */
  set(time: number): number;
  advance(ms: number): number;
  nodeArgs: string[];
  env: Record<string, string>;
}

export function makeClock(home: ScratchHome): Clock {
  const file = join(home.scratch, 'clock');
  let fixed = 0;
  writeFileSync(file, new Float64Array(1));
  const now = () => fixed || Date.now();
  function set(time: number): number {
    fixed = time;
    writeFileSync(file, Float64Array.of(time), { flag: 'r+' });
    return time;
  }
  return {
    now,
    set,
    advance: (ms) => set(now() + ms),
    nodeArgs: ['--import', new URL('fake-clock.js', import.meta.url).href],
    env: { KEEPSAKE_TEST_CLOCK: file },
  };
}
