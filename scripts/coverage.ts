// Runs the tests under V8's own coverage, which spawned servers inherit, and maps it back to the sources.
// Arguments narrow the run to matching test files.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { Report } from 'c8';
import { startVitest } from 'vitest/node';

const RAW_FOLDER = resolve('coverage', 'raw');

/** The screens run in a browser, which this does not measure. */
const SOURCES = ['shared', 'mcp', 'main'].map((folder) => resolve('app', folder) + sep);

/** c8's types leave out this method. `run` reports on the map that it returned. */
interface MappedReport {
  getCoverageMapFromAllCoverageFiles(): Promise<{ filter(keep: (file: string) => boolean): void }>;
  run(): Promise<void>;
}

async function writeReport(): Promise<void> {
  const options = {
    tempDirectory: RAW_FOLDER,
    reportsDirectory: 'coverage',
    reporter: ['text', 'html'],
    include: ['dist/*.js', 'app/**'],
    exclude: [],
    extension: ['.js', '.ts'],
    all: true,
    src: SOURCES,
    omitRelative: true,
    mergeAsync: true,
  };
  const report = new Report(options) as unknown as MappedReport;
  // With c8's own `excludeAfterRemap`, every line of a bundle counts as covered.
  const files = await report.getCoverageMapFromAllCoverageFiles();
  files.filter((file) => SOURCES.some((folder) => file.startsWith(folder)));
  await report.run();
}

rmSync('coverage', { recursive: true, force: true });
execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });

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

await writeReport();
rmSync(RAW_FOLDER, { recursive: true, force: true });
console.log(`Line by line: ${resolve('coverage', 'index.html')}`);
