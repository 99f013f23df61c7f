import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { testHome, testServer } from '../support/fixtures.ts';
import { contentsOf, namesOf, observe, recalled, remember } from '../support/shapes.ts';
import { expectRoundTrips } from './support/histories.ts';
import { filesMatching, keptNames, stateOf, succeed, unzip, vectorCounts, withStores } from './support/state.ts';
import { serverWithStory, writingDuring } from './support/story.ts';

test('backup then restore gives the same rows, history included, whatever the history', async () => {
  await expectRoundTrips(testHome(), testHome(), 5);
});

test('a backup made while a client writes restores into an empty home, and holds no secret', async () => {
  const home = testHome({ secrets: { openaiApiKey: 'sk-very-private' } });
  const server = await serverWithStory(home);
  const file = join(home.scratch, 'my backup.zip');
  await writingDuring(server, () => succeed(home, 'backup', file));
  const entries = await unzip(file);
  expect(Object.keys(entries)).toContain('manifest.json');
  expect(Object.values(entries).join()).not.toContain('sk-very-private');
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);

  const empty = testHome();
  await succeed(empty, 'restore', file, '--yes');
  const [original, restored] = [await stateOf(home), await stateOf(empty)];
  expect(restored.graph).toEqual(original.graph);
  expect(original.memories.memories).toEqual(expect.arrayContaining(restored.memories.memories!));
  expect(restored.memories.audit, 'each change has its audit row').toHaveLength(restored.memories.memories!.length + 1);
  const there = await testServer(empty);
  await there.indexed();
  expect(contentsOf(await there.call('recall', { query: 'billing' }))[0]).toBe('Billing runs on Postgres');
  expect(namesOf(await there.call('semantic_search', { query: 'Mai plays cello', hybrid_search: false }))[0]).toBe(
    'Mai',
  );
});

test('a restore previews its changes, saves what it replaces, and a running server sees the result', async () => {
  const home = testHome();
  const server = await serverWithStory(home);
  const { name } = await succeed(home, 'backup');
  await server.call('forget_memory', { memory_id: server.billing });
  await remember(server, 'Added later');
  await remember(server, 'Also added later');
  await observe(server, 'Mai', 'Moved to Hanoi');
  await server.indexed();
  const before = await stateOf(home);

  const preview = await runCli(home, ['restore', name]);
  expect(preview).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(preview.stdout).toContain('memories: 1 added, 2 removed, 0 changed');
  expect(preview.stdout).toContain('entities: 0 added, 0 removed, 1 changed');
  expect(await stateOf(home)).toEqual(before);

  let safety = '';
  const written = await writingDuring(server, async () => {
    safety = (await succeed(home, 'restore', name, '--yes')).safetyBackup.path;
  });
  const saved = String((await unzip(safety))['memories/memories.jsonl']);
  const now = (await stateOf(home)).memories.memories!.map(({ content }) => content);
  expect(saved).toContain('Added later');
  expect(written.filter((content) => !saved.includes(`"${content}"`) && !now.includes(content))).toEqual([]);
  expect(await recalled(server, { query: 'billing', limit: 1 })).toEqual(['Billing runs on Postgres']);
  await server.indexed();
  expect(await vectorCounts(home)).toEqual([4, 1 + now.filter((content) => written.includes(content)).length]);
});

test('a restore over damaged databases sets them aside, under a server that has them open', async () => {
  const home = testHome();
  const first = await serverWithStory(home);
  await first.indexed();
  const { path } = await succeed(home, 'backup');
  const expected = await stateOf(home);
  await first.stop();
  // Or the write-ahead logs would stand in for what is ruined.
  await withStores(home, ({ memories, memoryVectors }) => Promise.all([memories.compact(), memoryVectors.compact()]));
  const file = join(home.data, 'memories.db');
  // All but the schema's pages, so that it still opens.
  const ruined = readFileSync(file).fill(0xab, 16 * 4096);
  writeFileSync(file, ruined);
  writeFileSync(join(home.data, 'vectors.db'), 'not a database '.repeat(999));
  const server = await testServer(home);
  expect((await server.failure('recall', { query: 'billing' })).message).toMatch(/damaged/);

  expect((await runCli(home, ['restore', path])).stdout).toMatch(/damaged.*\n.*memories\.db/);
  const { notes } = await succeed(home, 'restore', path, '--yes');
  expect(notes).toEqual([expect.stringMatching(/^memories\.db/), expect.stringMatching(/^vectors\.db/)]);
  expect(await stateOf(home)).toEqual(expected);
  const aside = keptNames(home).find((name) => /^damaged-.*memories\.db$/.test(name))!;
  expect(readFileSync(join(home.backups, aside)).subarray(16 * 4096)).toEqual(ruined.subarray(16 * 4096));

  await remember(server, 'Written after the repair');
  await server.indexed();
  expect(await filesMatching(home, /Written after the repair/)).toEqual([expect.stringMatching(/^memories\.db/)]);
});
