import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ScratchHome } from '../../tests/support/home.ts';
import { launch, startServer, type Server } from '../../tests/support/server.ts';
import type { Call } from './calls.ts';
import { fillKeepsake, fillReference, range } from './fill.ts';
import { millisecondsOf } from './measure.ts';

const INDEXING_MS = 300_000;

export interface Contestant {
  server: Server;
  /** Makes the call a number of times in a row and gives each time. Afterwards the server is idle. */
  takeTurn(call: Call, turn: number): Promise<number[]>;
}

async function timeTurn(server: Server, call: Call, size: number, turn: number, calls: number): Promise<number[]> {
  const times: number[] = [];
  for (const round of range(calls)) {
    const once = async () => {
      if (call.found(await server.call(call.tool, call.args(turn * calls + round, size))).length === 0)
        throw new Error(`${call.label} did nothing`);
    };
    times.push(await millisecondsOf(once));
  }
  return times;
}

export async function keepsake(home: ScratchHome, size: number): Promise<Contestant> {
  await fillKeepsake(home, size);
  const server = await startServer(home);
  await server.indexed(INDEXING_MS);
  return {
    server,
    async takeTurn(call, turn) {
      const times = await timeTurn(server, call, size, turn, 60);
      await server.indexed(INDEXING_MS);
      return times;
    },
  };
}

export async function reference(home: ScratchHome, size: number): Promise<Contestant> {
  const file = join(home.scratch, 'memory.jsonl');
  fillReference(file, size);
  const script = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');
  const server = await launch({ command: process.execPath, args: [script], env: { MEMORY_FILE_PATH: file } });
  return { server, takeTurn: async (call, turn) => (call.against ? [] : timeTurn(server, call, size, turn, 3)) };
}
