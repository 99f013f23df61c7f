// Keepsake and the reference memory server over stdio, in turn, in one run.
import { createRequire } from 'node:module';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { makeHome, type ScratchHome } from '../tests/support/home.ts';
import { launch, startServer } from '../tests/support/server.ts';
import type { Tools } from '../tests/support/tools.ts';
import { CALLS, type Call } from './speed/calls.ts';
import { fillKeepsake, fillReference } from './speed/fill.ts';
import { backlogRatio, foreignWriteRatio, largeEntityRatios } from './speed/growth.ts';
import { peakMebibytes, timed, type Timing } from './speed/measure.ts';
import { vectorAccuracy } from './speed/vector-accuracy.ts';

const ROUNDS = 200;
const WARM_UP = 100;
const REFERENCE_ROUNDS = 9;

type Timings = Map<string, Timing>;

async function timeCalls(tools: Tools, calls: Call[], size: number, rounds: number, warmUp: number): Promise<Timings> {
  const timings: Timings = new Map();
  for (const call of calls) {
    const once = async (round: number) => {
      if (call.found(await tools.call(call.tool, call.args(round, size))).length === 0)
        throw new Error(`${call.label} did nothing`);
    };
    timings.set(call.label, await timed(rounds, once, warmUp));
  }
  return timings;
}

async function measureReference(home: ScratchHome, size: number) {
  const file = join(home.scratch, 'memory.jsonl');
  fillReference(file, size);
  const script = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-memory/dist/index.js');
  const server = await launch({ command: process.execPath, args: [script], env: { MEMORY_FILE_PATH: file } });
  try {
    const timings = await timeCalls(
      server,
      CALLS.filter(({ against }) => !against),
      size,
      REFERENCE_ROUNDS,
      1,
    );
    return { timings, mebibytes: peakMebibytes(server.pid) };
  } finally {
    await server.stop();
  }
}

async function measureKeepsake(home: ScratchHome, size: number) {
  await fillKeepsake(home, size);
  const accuracy = await vectorAccuracy(home, size);
  const server = await startServer(home);
  try {
    await server.indexed(300_000);
    const timings = await timeCalls(server, CALLS, size, ROUNDS, WARM_UP);
    await server.indexed(300_000);
    return {
      timings,
      accuracy,
      mebibytes: peakMebibytes(server.pid),
      foreignWrite: await foreignWriteRatio(home, server),
    };
  } finally {
    await server.stop();
  }
}

const cell = (value: number | undefined, digits: number) => (value?.toFixed(digits) ?? '-').padStart(11);

async function report(size: number, smallest: Timings | undefined): Promise<Timings> {
  const home = makeHome({ realModel: true, settings: { rerank: false, backupSchedule: 'off' } });
  try {
    const ours = await measureKeepsake(home, size);
    const theirs = await measureReference(home, size);
    console.log(`\n${size.toLocaleString('en')} entities, relations and memories (load ${loadavg()[0]?.toFixed(1)})`);
    console.log(
      [
        'ms'.padEnd(28),
        ...['p50', 'p95', 'peer p50', 'peer p95', 'x peer', 'x smallest'].map((title) => title.padStart(11)),
      ].join(''),
    );
    for (const { label, against } of CALLS) {
      const { p50 = NaN, p95 } = ours.timings.get(label) ?? {};
      const [peer, small] = [theirs.timings.get(against ?? label), smallest?.get(label)];
      const ratios = cell(peer && peer.p50 / p50, 1) + cell(small && p50 / small.p50, 2);
      console.log(label.padEnd(28) + cell(p50, 2) + cell(p95, 2) + cell(peer?.p50, 0) + cell(peer?.p95, 0) + ratios);
    }
    const share = (ours.mebibytes / theirs.mebibytes).toFixed(2);
    console.log(
      `Peak memory: ${ours.mebibytes.toFixed(0)} MiB with the model; peer ${theirs.mebibytes.toFixed(0)} MiB; ratio ${share}`,
    );
    console.log(`Share of an exact scan's top 10 found by the vector stage: ${ours.accuracy.toFixed(3)}`);
    console.log(`A search after another process's write, against one without: ${ours.foreignWrite.toFixed(2)}`);
    return ours.timings;
  } finally {
    home.remove();
  }
}

const { sizes } = new Command('bench')
  .description('Compare speed and memory with the reference memory server.')
  .option('--sizes <n...>', 'numbers of entities', ['1000', '10000', '100000'])
  .parse()
  .opts<{ sizes: string[] }>();

console.log(
  "The reranker is off, and queries are embedded by the real model. Memories have their real vectors; the graph's",
);
console.log('texts have blends of those. Where the peer has no such call, its search_nodes for a rare word stands in.');
let smallest: Timings | undefined;
for (const size of sizes) {
  const timings = await report(Number(size), smallest);
  smallest ??= timings;
}
const large = await largeEntityRatios();
console.log(`\nAdding to an entity with 10,000 observations, against a new one: ${large.observations.toFixed(2)}`);
console.log(`Adding to an entity with 10,000 relations, against a new one: ${large.relations.toFixed(2)}`);
console.log(
  `A write with over 10,000 items waiting to be embedded, against none: ${(await backlogRatio()).toFixed(2)}`,
);
