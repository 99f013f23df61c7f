import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import type { ScratchHome } from '../../support/home.ts';
import { CLI } from '../../support/server.ts';

const PRELOAD = new URL('kill-at-step.js', import.meta.url).href;

/** Runs a command, and kills it at a step. Gives the number of its steps if it ended before that one. */
export async function runUntilStep(
  home: ScratchHome,
  args: string[],
  step: number,
  firstFile = '',
): Promise<number | 'killed'> {
  const child = spawn(process.execPath, ['--import', PRELOAD, CLI, ...args], {
    cwd: home.scratch,
    env: { ...home.env, KEEPSAKE_TEST_FATAL_STEP: String(step), KEEPSAKE_TEST_FIRST_FILE: firstFile },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
  const steps = /^steps: (\d+)$/m.exec(stderr)?.[1];
  if (steps === undefined) return 'killed';
  expect(child.exitCode, stderr).toBe(0);
  return Number(steps);
}

export const countSteps = async (home: ScratchHome, args: string[]) => Number(await runUntilStep(home, args, 0));
