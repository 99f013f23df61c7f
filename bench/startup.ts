// Time from spawn to tools/list, and memory in use, beside the reference memory server in the same run.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Command, InvalidArgumentError } from 'commander';
import { makeHome, type ScratchHome } from '../tests/support/home.ts';
import { launch, serverCommand, type Server } from '../tests/support/server.ts';
import { createGraph, remember, thing, times } from '../tests/support/shapes.ts';

const MEMORY_LIMIT_MIB = 100;
const WARM_UP_ROUNDS = 2;

interface Sample {
  milliseconds: number;
  mebibytes: number;
}

function residentMebibytes({ pid }: Server): number {
  if (process.platform === 'win32')
    return Number(execFileSync('powershell', ['-Command', `(Get-Process -Id ${pid}).WorkingSet64`])) / 2 ** 20;
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

function referenceCommand(home: ScratchHome): StdioServerParameters {
  const script = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');
  return { command: process.execPath, args: [script], env: { MEMORY_FILE_PATH: join(home.scratch, 'memory.jsonl') } };
}

async function sampleStart(entry: StdioServerParameters): Promise<Sample> {
  const start = performance.now();
  const server = await launch(entry);
  try {
    await server.client.listTools();
    return { milliseconds: performance.now() - start, mebibytes: residentMebibytes(server) };
  } finally {
    await server.stop();
  }
}

/** With every database open and searched. The `hash` embedder keeps a model from loading. */
async function mebibytesInUse(): Promise<number> {
  const home = makeHome();
  const server = await launch(serverCommand(home));
  try {
    await createGraph(
      server,
      times(100, (index) => thing(`Entity ${index}`, [`Observation ${index}`])),
    );
    for (let index = 0; index < 100; index++) await remember(server, `Memory number ${index}`);
    await server.indexed();
    await server.call('recall', { query: 'memory number 7' });
    return residentMebibytes(server);
  } finally {
    await server.stop();
    home.remove();
  }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

const summarise = (samples: Sample[]): Sample => ({
  milliseconds: median(samples.map(({ milliseconds }) => milliseconds)),
  mebibytes: Math.max(...samples.map(({ mebibytes }) => mebibytes)),
});

async function compareStarts(rounds: number) {
  const home = makeHome({ realModel: true });
  const keepsake = { entry: serverCommand(home), samples: [] as Sample[] };
  const reference = { entry: referenceCommand(home), samples: [] as Sample[] };
  try {
    for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
      // Taking turns to go first spreads the machine's own drift over both.
      for (const { entry, samples } of round % 2 ? [keepsake, reference] : [reference, keepsake]) {
        const sample = await sampleStart(entry);
        if (round >= 0) samples.push(sample);
      }
    }
  } finally {
    home.remove();
  }
  return { keepsake: summarise(keepsake.samples), reference: summarise(reference.samples) };
}

function parseRounds(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

const { rounds, json } = new Command('bench:startup')
  .description('Compare start-up with the reference memory server. Exits 1 if a target is missed.')
  .option('--rounds <n>', 'starts of each server', parseRounds, 21)
  .option('--json', 'print the result as JSON')
  .parse()
  .opts<{ rounds: number; json?: boolean }>();

const { keepsake, reference } = await compareStarts(rounds);
const inUse = await mebibytesInUse();
const ratio = keepsake.milliseconds / reference.milliseconds;
const [isQuick, isSmall] = [ratio <= 1, Math.max(keepsake.mebibytes, inUse) < MEMORY_LIMIT_MIB];
const verdict = (isMet: boolean) => (isMet ? 'met' : 'MISSED');
const line = (name: string, { milliseconds, mebibytes }: Sample) =>
  `  ${name.padEnd(18)}${milliseconds.toFixed(0).padStart(5)} ms${mebibytes.toFixed(0).padStart(6)} MiB`;

const report = [
  `Spawn to tools/list (median of ${rounds}), and resident memory then (highest)`,
  line('Keepsake', keepsake),
  line('Reference server', reference),
  `Time: ${ratio.toFixed(2)} of the reference server's (at most 1: ${verdict(isQuick)})`,
  `Memory after 200 writes and a search, with no model: ${inUse.toFixed(0)} MiB (under ${MEMORY_LIMIT_MIB}: ${verdict(isSmall)})`,
];
console.log(json ? JSON.stringify({ rounds, keepsake, reference, ratio, mebibytesInUse: inUse }) : report.join('\n'));
process.exitCode = isQuick && isSmall ? 0 : 1;
