import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { StandInCollection } from '../qdrant/stand-in/collections.ts';
import { startQdrant } from '../qdrant/stand-in/server.ts';
import { runCli } from '../support/cli.ts';
import { testHome, testServer } from '../support/fixtures.ts';
import { ownPostgres } from './postgres/own-server.ts';

const postgres = ownPostgres();

test("Memory MCP's config block works on its own servers, and leaves its data alone", async () => {
  const qdrant = await startQdrant('1.9.3', { apiKey: '' });
  onTestFinished(() => qdrant.stop());
  qdrant.collections.set('memories', new StandInCollection({ size: 384, distance: 'Cosine' }));
  await postgres.sql("CREATE USER memory PASSWORD 'memory'");
  await postgres.sql('CREATE DATABASE memory_mcp OWNER memory');
  const theirs = "SET ROLE memory; CREATE TABLE memories AS SELECT 'theirs' AS content; CREATE TABLE facts ()";
  await postgres.sql(theirs, 'memory_mcp');
  // Only the two ports differ from the block.
  const env = {
    PGHOST: '127.0.0.1',
    PGPORT: String(postgres.server.settings.postgres.port),
    PGUSER: 'memory',
    PGPASSWORD: 'memory',
    PGDATABASE: 'memory_mcp',
    QDRANT_URL: qdrant.settings.qdrant.url,
    QDRANT_COLLECTION: 'memories',
    EMBEDDING_PROVIDER: 'hash',
    EMBEDDING_DIMENSION: '384',
  };
  const home = testHome({ realModel: true });
  const server = await testServer(home, { args: ['--from-env'], env });
  await server.call('remember', { content: 'Họp ở Đà Nẵng' });
  await server.indexed();

  // Another computer, which has the block in a file.
  const other = testHome({ realModel: true });
  const lines = Object.entries(env).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(other.scratch, '.env'), lines.join(''));
  const run = async (...args: string[]) => (await runCli(other, [...args, '--from-env', '.env'])).stdout;
  expect(await run('db', 'migrate')).toContain('already up to date');
  expect(await run('qdrant', 'bootstrap')).toContain('was already there (384 dimensions, Qdrant 1.9.3)');
  const second = await testServer(other, { args: ['--from-env', '.env'] });
  expect(await second.call('recall', { query: 'da nang' })).toMatchObject({
    memories: [{ content: 'Họp ở Đà Nẵng' }],
    warnings: [],
  });

  const contents = 'SELECT content FROM public.memories UNION ALL SELECT content FROM keepsake.memories';
  expect(await postgres.sql(contents, 'memory_mcp')).toEqual([{ content: 'theirs' }, { content: 'Họp ở Đà Nẵng' }]);
  expect([...qdrant.collections.keys()]).toEqual(['memories', expect.stringMatching(/^memories_/)]);
  expect(qdrant.requests.filter((request) => /\/memories(\/|$)/.test(request))).toEqual([]);
  expect(qdrant.requests).toContainEqual(expect.stringMatching(/points\/search$/));
});
