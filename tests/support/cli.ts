import { execFile } from 'node:child_process';
import type { ScratchHome } from './home.ts';
import { CLI } from './server.ts';

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs the built `keepsake` to its end, with no variables but the home's and those given. */
export const runCli = (home: ScratchHome, args: string[], env: Record<string, string> = {}): Promise<Outcome> =>
  new Promise((resolve) => {
    const options = { cwd: home.scratch, env: { ...home.env, ...env } };
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
    ).stdin?.end();
  });
