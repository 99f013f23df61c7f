import { existsSync, readFileSync } from 'node:fs';

export interface Timing {
  p50: number;
  p95: number;
}

export function summarise(samples: readonly number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? NaN;
  return { p50: at(0.5), p95: at(0.95) };
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Times `rounds` calls after `warmUp` untimed ones. Each call gets a number of its own. */
export async function timed(rounds: number, call: (round: number) => Promise<unknown>, warmUp = 1): Promise<Timing> {
  for (let round = 0; round < warmUp; round++) await call(rounds + round);
  const samples: number[] = [];
  for (let round = 0; round < rounds; round++) samples.push(await millisecondsOf(() => call(round)));
  return summarise(samples);
}

/** The highest resident memory of a process plus that of each of its children. Linux only; NaN elsewhere. */
export function peakMebibytes(pid: number): number {
  if (!existsSync(`/proc/${pid}/status`)) return NaN;
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((total, child) => total + peakMebibytes(Number(child)), own);
}
