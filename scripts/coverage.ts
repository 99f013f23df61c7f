// Runs the tests under V8's own coverage, which spawned servers inherit, and maps it back to the sources.
// Arguments narrow the run to matching test files.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { startVitest } from 'vitest/node';

const RAW_FOLDER = resolve('coverage', 'raw');
const REPORT_OPTIONS = [
  `--temp-directory=${RAW_FOLDER}`,
  '--all',
  '--src=app',
  '--include=app/**',
  // The screens run in a browser, which this does not measure.
  '--exclude=app/renderer/**',
  '--exclude-after-remap',
  '--merge-async',
  '--reporter=text',
  '--reporter=html',
];

const runNode = (...args: string[]) => spawnSync(process.execPath, args, { stdio: 'inherit' }).status === 0;

rmSync('coverage', { recursive: true, force: true });
if (!runNode('--import', 'tsx', 'scripts/build.ts')) process.exit(1);

process.env.NODE_V8_COVERAGE = RAW_FOLDER;
const vitest = await startVitest('test', process.argv.slice(2), {
  run: true,
  // Sources that tests import go through tsx, since V8 cannot map what vitest itself has transformed.
  execArgv: ['--import', 'tsx'],
  server: { deps: { external: [/\/app\/(shared|mcp|main)\//] } },
  setupFiles: ['tests/support/save-coverage.ts'],
});
await vitest.close();
delete process.env.NODE_V8_COVERAGE;

if (!runNode(createRequire(import.meta.url).resolve('c8/bin/c8.js'), 'report', ...REPORT_OPTIONS)) process.exitCode = 1;
rmSync(RAW_FOLDER, { recursive: true, force: true });
console.log(`Line by line: ${resolve('coverage', 'index.html')}`);
