// What format 1 left on people's disks. Every later version must pass this with the same files.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { testHome, testServer } from '../support/fixtures.ts';
import { CHECKOUT, type ScratchHome } from '../support/home.ts';
import { namesOf, observe, recalled, remember, times, triplesOf } from '../support/shapes.ts';
import type { Tools } from '../support/tools.ts';
import { stateOf, succeed } from './support/state.ts';

const FIXTURES = join(CHECKOUT, 'tests', 'fixtures', 'format-1');
const DATABASES = ['graph.db', 'memories.db', 'vectors.db', 'activity.db'];
const FIRST_DAY = '2026-01-01T12:00:00Z';

async function expectContents(server: Tools): Promise<void> {
  await server.indexed();
  expect(await recalled(server, { query: 'billing', tags: ['infra'] })).toEqual(['Billing runs on Postgres']);
  expect(await recalled(server, { query: 'billing', tags: ['infra'], as_of: FIRST_DAY })).toEqual([
    'Billing runs on MySQL',
  ]);
  expect(await recalled(server, { query: '部署', limit: 1 })).toEqual([expect.stringContaining('Đà Nẵng')]);
  expect(await recalled(server, { workspace: 'personal' })).toEqual(['Water the ferns on Sunday']);
  expect((await server.call('get_context_pack', { query: 'billing' })).facts).toMatchObject([{ object: 'Postgres' }]);
  expect((await server.call('open_nodes', { names: ['M. Tran'] })).entities).toMatchObject([
    { name: 'Mai', observations: ['Plays cello', 'Moved to Hanoi', 'Speaks French'] },
  ]);
  expect(namesOf(await server.call('search_nodes', { query: 'hano' }))).toEqual(['Mai']);
  expect(triplesOf(await server.call('get_graph_at_time', { timestamp: FIRST_DAY }))).toEqual([
    'M. Tran leads Zephyr',
    'Mai owns Atlas',
  ]);
}

function schemaOf(home: ScratchHome, name: string) {
  const database = new DatabaseSync(join(home.data, name));
  try {
    return database
      .prepare('SELECT name, sql FROM sqlite_schema ORDER BY name')
      .all()
      .map(({ name: part, sql }) => [part, sql?.replace(/\s+/g, ' ')]);
  } finally {
    database.close();
  }
}

test('format 1 databases open in two servers at once, and agree with a restored format 1 backup', async () => {
  const [opened, restored] = [testHome(), testHome()];
  mkdirSync(opened.data);
  for (const name of DATABASES)
    writeFileSync(join(opened.data, name), gunzipSync(readFileSync(join(FIXTURES, `${name}.gz`))));
  await succeed(restored, 'restore', join(FIXTURES, 'backup.zip'), '--yes');

  const servers = await Promise.all([...times(2, () => testServer(opened)), testServer(restored)]);
  await Promise.all(servers.map(expectContents));
  expect(await stateOf(opened)).toEqual(await stateOf(restored));
  for (const server of servers) {
    await remember(server, 'Written by this version');
    await observe(server, 'Mai', 'Written by this version');
    await server.stop();
  }
  for (const name of DATABASES)
    expect(schemaOf(opened, name), `${name} is as a new one`).toEqual(schemaOf(restored, name));
});
