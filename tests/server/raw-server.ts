import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { ScratchHome } from '../support/home.ts';
import { serverCommand, type ServerOptions } from '../support/server.ts';
import type { Args, Data } from '../support/tools.ts';
import { until } from '../support/until.ts';

/** A server with no SDK in between, to see the bytes on the wire. */
export function rawServer(home: ScratchHome, options?: ServerOptions) {
  const { command, args, env, cwd } = serverCommand(home, options);
  const child = spawn(command, args, { env, cwd });
  const exited = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  const logged: string[] = [];
  createInterface(child.stderr).on('line', (line) => logged.push(line));
  const send = (message: Args) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let lastId = 0;

  async function request(method: string, params: Args = {}): Promise<Data> {
    const id = ++lastId;
    send({ id, method, params });
    return until(`${method} is answered`, () => lines.map((line) => JSON.parse(line)).find((reply) => reply.id === id));
  }

  async function initialize(protocolVersion = '2025-11-25'): Promise<Data> {
    const { result } = await request('initialize', {
      protocolVersion,
      capabilities: {},
      clientInfo: { name: 'raw', version: '1' },
    });
    send({ method: 'notifications/initialized' });
    return result;
  }

  return { child, exited, lines, logged, request, initialize };
}
