import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { notAnswering, otherProblem } from './problems.ts';

export interface RunOptions {
  env: NodeJS.ProcessEnv;
  /** It is given up after this long without a word. */
  patienceMs: number;
  onLine?: (line: string) => void;
}

export interface Outcome {
  succeeded: boolean;
  stdout: string;
  /** The end of both streams, as a terminal would show them. */
  output: string;
}

const KEPT_LINES = 40;

/** Runs a program without a shell. */
export function run([program = '', ...args]: readonly string[], options: RunOptions): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env: options.env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
    const stdout: string[] = [];
    const recent: string[] = [];
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      // A plug-in that it started may hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
      reject(notAnswering());
    }, options.patienceMs);

    function hear(line: string): void {
      timer.refresh();
      if (recent.push(line) > KEPT_LINES) recent.shift();
      options.onLine?.(line);
    }

    createInterface(child.stderr).on('line', hear);
    createInterface(child.stdout)
      .on('line', hear)
      .on('line', (line) => stdout.push(line));
    child.once('error', (error) => reject(otherProblem(error.message)));
    child.once('close', (code) => {
      clearTimeout(timer);
      resolve({ succeeded: code === 0, stdout: stdout.join('\n'), output: recent.join('\n') });
    });
  });
}
