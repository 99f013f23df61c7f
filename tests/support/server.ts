// Launches the built server as a client does. Free of the test runner, so that benchmarks can use it too.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Clock } from './clock.ts';
import { CHECKOUT, type ScratchHome } from './home.ts';
import { toolsOf, type Tools } from './tools.ts';

export const CLI = join(CHECKOUT, 'dist', 'keepsake.js');
export const CLIENT_NAME = 'test-client';

export interface ServerOptions {
  env?: Record<string, string>;
  /** These go after `mcp`. */
  args?: string[];
  nodeArgs?: string[];
  clock?: Clock;
  clientName?: string;
  cwd?: string;
}

export interface Server extends Tools {
  client: Client;
  pid: number;
  stderr(): string;
  /** Closes stdin and waits for the process to end. Safe to repeat. */
  stop(): Promise<void>;
  /** As `kill -9`. */
  kill(): Promise<void>;
}

export function serverCommand(home: ScratchHome, options: ServerOptions = {}) {
  const { env, args = [], nodeArgs = [], clock, cwd = home.scratch } = options;
  return {
    command: process.execPath,
    args: [...nodeArgs, ...(clock?.nodeArgs ?? []), CLI, 'mcp', ...args],
    env: { ...home.env, ...clock?.env, ...env },
    cwd,
  };
}

/** Starts any stdio server, such as the entry in a client's config, and completes the handshake. */
export async function launch(entry: StdioServerParameters, clientName = CLIENT_NAME): Promise<Server> {
  const transport = new StdioClientTransport({ ...entry, stderr: 'pipe' });
  const logged: Buffer[] = [];
  transport.stderr?.on('data', (chunk: Buffer) => logged.push(chunk));
  const stderr = () => Buffer.concat(logged).toString();
  const client = new Client({ name: clientName, version: '1.0.0' });
  let isRunning = true;
  const ended = new Promise<void>((resolve) => {
    client.onclose = () => {
      isRunning = false;
      resolve();
    };
  });
  await client.connect(transport).catch((cause: unknown) => {
    throw new Error(`The server did not start: ${stderr()}`, { cause });
  });
  const { pid } = transport;
  if (pid === null) throw new Error(`The server ended at once: ${stderr()}`);
  return {
    ...toolsOf(client),
    client,
    pid,
    stderr,
    async stop() {
      await client.close();
      await ended;
    },
    async kill() {
      if (isRunning) process.kill(pid, 'SIGKILL');
      await ended;
    },
  };
}

export const startServer = (home: ScratchHome, options: ServerOptions = {}): Promise<Server> =>
  launch(serverCommand(home, options), options.clientName);
