// Runs `keepsake ui`. Free of the test runner, so that benchmarks can use it too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { InputOf, OperationName, OutputOf, Reply } from '../../app/shared/operations/index.ts';
import type { ScratchHome } from './home.ts';
import { CLI } from './server.ts';

export interface Ui {
  /** As printed, token included. */
  url: string;
  origin: string;
  /** With the token. */
  fetch(path: string, init?: RequestInit): Promise<Response>;
  attempt(name: string, input?: unknown): Promise<Reply>;
  /** Throws when the operation fails. */
  call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  stderr(): string;
  /** Gives the exit code. Safe to repeat. */
  stop(): Promise<number | null>;
}

export interface UiOptions {
  env?: Record<string, string>;
  /** Another way to start it: a program and its arguments. */
  command?: string[];
  cwd?: string;
}

export async function startUi(home: ScratchHome, options: UiOptions = {}): Promise<Ui> {
  const { env, command: [program = '', ...args] = [process.execPath, CLI, 'ui'], cwd = home.scratch } = options;
  const child = spawn(program, [...args, '--no-open'], { cwd, env: { ...home.env, ...env } });
  const exited = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  const printed = await Promise.race([once(createInterface(child.stdout), 'line'), exited.then(() => undefined)]);
  if (!printed) throw new Error(`keepsake ui did not start: ${stderr}`);
  const url = String(printed[0]);
  const { origin, hash } = new URL(url);
  const ui: Ui = {
    url,
    origin,
    fetch: (path, init) =>
      fetch(origin + path, { ...init, headers: { authorization: hash.replace('#token=', 'Bearer ') } }),
    attempt: async (name, input = {}) =>
      (await (await ui.fetch(`/api/call/${name}`, { method: 'POST', body: JSON.stringify(input) })).json()) as Reply,
    async call<Name extends OperationName>(name: Name, input: InputOf<Name>) {
      const reply = await ui.attempt(name, input);
      if (!reply.ok) throw new Error(`${name} failed with ${reply.error.code}: ${reply.error.message}`);
      return reply.value as OutputOf<Name>;
    },
    stderr: () => stderr,
    async stop() {
      child.kill();
      await exited;
      return child.exitCode;
    },
  };
  return ui;
}
