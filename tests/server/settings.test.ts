import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testHome, testServer } from '../support/fixtures.ts';
import { startOpenAiStandIn } from '../support/openai-stand-in.ts';
import { createGraph, link, recalled, remember, stateFact, thing } from '../support/shapes.ts';
import { warningCodes } from '../support/tools.ts';

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));

async function standIn() {
  const embedder = await startOpenAiStandIn();
  onTestFinished(() => embedder.stop());
  return embedder;
}

describe('connection variables', () => {
  test('are ignored without --from-env', async () => {
    const { url, requests } = await standIn();
    const { hostname, port, host } = new URL(url);
    const env = {
      EMBEDDING_PROVIDER: 'openai',
      OPENAI_API_KEY: 'mine',
      OPENAI_BASE_URL: url,
      PGHOST: hostname,
      PGPORT: port,
      QDRANT_URL: url,
      NEO4J_URI: `bolt://${host}`,
      MEMORY_STORAGE_TYPE: 'neo4j',
    };
    const server = await testServer(testHome(), { env });
    await remember(server, 'Mai likes tea');
    await createGraph(server, ['Mai']);
    await server.indexed();
    expect(requests).toEqual([]);
  });

  test.each(['the environment', 'a file'])('override the settings with --from-env, from %s', async (source) => {
    const { url, requests } = await standIn();
    const home = testHome();
    const env = {
      OPENAI_API_KEY: 'key-of-mine',
      OPENAI_BASE_URL: url,
      OPENAI_EMBEDDING_MODEL: 'text-embedding-3-large',
      EMBEDDING_DIMENSION: '64',
    };
    const file = join(home.scratch, 'my.env');
    writeFileSync(
      file,
      `\ufeff# mine\r\n${Object.entries(env)
        .map(([name, value]) => `${name}="${value}"\r\n`)
        .join('')}`,
    );
    const server = await testServer(
      home,
      source === 'a file' ? { args: ['--from-env', file] } : { args: ['--from-env'], env },
    );
    await remember(server, 'Mai likes tea');
    await server.indexed();
    expect(requests[0]).toMatchObject({
      model: 'text-embedding-3-large',
      dimensions: 64,
      authorization: 'Bearer key-of-mine',
    });
    expect(readFileSync(home.settingsFile, 'utf8') + server.stderr()).not.toContain('key-of-mine');
  });
});

test('damaged settings get a clear error and stay as they are, until they are mended', async () => {
  const home = testHome();
  const good = readFileSync(home.settingsFile, 'utf8');
  writeFileSync(home.settingsFile, '{');
  const server = await testServer(home);
  expect((await server.client.listTools()).tools).not.toEqual([]);
  for (const [text, problem] of [
    [good.slice(0, 30), /line \d/],
    ['', /line 1/],
    ['\0'.repeat(64), /line 1/],
    ['{"decay":{"floor":7}}', /decay\.floor/],
    ['{"format":2}', /newer/],
  ] as const) {
    writeFileSync(home.settingsFile, text);
    const { code, message } = await server.failure('remember', { content: 'Not saved' });
    expect([code, message, message]).toEqual([
      'DEPENDENCY_UNAVAILABLE',
      expect.stringContaining(home.settingsFile),
      expect.stringMatching(problem),
    ]);
    expect(readFileSync(home.settingsFile, 'utf8')).toBe(text);
  }
  writeFileSync(home.settingsFile, `\ufeff// mended\r\n${good}`);
  await remember(server, 'Saved');
  expect(await recalled(server)).toEqual(['Saved']);
});

test('settings that were typed by hand may quote numbers and switches, and capitalise choices', async () => {
  const home = testHome();
  const typed = { embedding: { provider: 'Hash', dimensions: '64' }, rerank: 'False', decay: { halfLifeDays: '7' } };
  writeFileSync(home.settingsFile, JSON.stringify(typed));
  const server = await testServer(home);
  await createGraph(server, [thing('Mai'), thing('Atlas')], [link('Mai', 'leads', 'Atlas', { confidence: 1 })]);
  expect((await server.call('get_decayed_graph')).relations[0].decay.halfLifeDays).toBe(7);
  await server.indexed();
  expect((await server.call('get_entity_embedding', { entity_name: 'Mai' })).dimensions).toBe(64);
});

test('a change of settings in the middle of calls fails none of them', async () => {
  const home = testHome();
  const server = await testServer(home);
  const writes = [];
  for (let round = 1; round <= 6; round++) {
    home.configure({ embedding: { dimensions: 64 * round } });
    for (let note = 0; note < 5; note++) writes.push(remember(server, `note ${round}.${note}`));
    await writes.at(-4);
  }
  await Promise.all(writes);
  expect(await recalled(server, { limit: 50 })).toHaveLength(30);
});

test('secrets reach no file from any field, logs hold no memory text, and the home is private', async () => {
  const home = testHome();
  const server = await testServer(home, { env: { DEBUG: 'true', LOG_LEVEL: 'trace' } });
  const body = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
  const text = `heron ${['ghp', body].join('_')}`;
  const labels = { tags: [text], metadata: { [text]: { deep: [text] } } };
  const saved = await server.call('remember', { content: text, project: text, session: text, source: text, ...labels });
  expect(warningCodes(saved)).toEqual(['SECRET_REDACTED']);
  await stateFact(server, saved.memory_id, text, text, text);
  await server.call('update_memory', { memory_id: saved.memory_id, expected_version: 1, content: `${text} again` });
  await createGraph(
    server,
    [thing(text, [text], { entityType: text, changedBy: text, ...labels })],
    [link(text, text, text, { metadata: labels.metadata })],
  );
  await server.call('recall', { query: text });
  await server.call('forget_memory', { memory_id: saved.memory_id, reason: text });
  await server.failure('remember', { content: text, kind: text, [text]: 1 });
  await server.failure('update_relation', { relation: link('heron', 'heron', 'heron', { strength: 1 }) });
  await server.indexed();

  for (const path of process.platform === 'win32' ? [] : [home.root, ...filesIn(home.root)]) {
    const stat = statSync(path);
    expect((stat.mode & 0o777).toString(8), path).toBe(stat.isDirectory() ? '700' : '600');
  }
  await server.stop();
  const stored = filesIn(home.root)
    .map((path) => (statSync(path).isFile() ? readFileSync(path, 'latin1').toLowerCase() : ''))
    .join();
  expect([stored.includes('heron'), stored.includes(body.toLowerCase())]).toEqual([true, false]);
  const logs = server
    .stderr()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(logs).toContainEqual(expect.objectContaining({ tool: 'remember' }));
  expect(server.stderr()).not.toContain('heron');
});

test('LOG_LEVEL=silent logs nothing', async () => {
  const server = await testServer(testHome(), { env: { LOG_LEVEL: 'silent', DEBUG: 'true' } });
  await remember(server, 'Mai likes tea');
  await server.stop();
  expect(server.stderr()).toBe('');
});

test('a launch variable with a wrong value stops the server, and names the choices', async () => {
  await expect(testServer(testHome(), { env: { KEEPSAKE_TOOLS: 'some' } })).rejects.toThrow(
    /KEEPSAKE_TOOLS.*all, memory, graph/,
  );
});
