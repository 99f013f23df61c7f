import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Secrets } from '../../app/shared/settings.ts';
import { openHomeStores } from '../support/backend.ts';
import { runCli } from '../support/cli.ts';
import { testHome, testServer } from '../support/fixtures.ts';
import type { ScratchHome } from '../support/home.ts';
import { warningCodes, warningText, type Tools } from '../support/tools.ts';
import { StandInCollection } from './stand-in/collections.ts';
import { hasOpenApi, NO_OPENAPI, openApi, VERSIONS } from './stand-in/openapi.ts';
import { startQdrant, type QdrantStandIn } from './stand-in/server.ts';

let qdrant: QdrantStandIn;
beforeAll(async () => {
  qdrant = await startQdrant();
});
afterAll(() => qdrant.stop());

const newHome = (secrets: Secrets = qdrant.secrets) => testHome({ settings: qdrant.settings, secrets });
const bootstrap = async (home: ScratchHome) =>
  JSON.parse((await runCli(home, ['qdrant', 'bootstrap', '--json'])).stdout);
const contents = async (server: Tools, query: string) =>
  (await server.call('recall', { query })).memories.map(({ content }: any) => content);

async function indexOf(home: ScratchHome) {
  const stores = await openHomeStores(home);
  onTestFinished(() => stores.close());
  return stores.memoryVectors;
}

test.each([
  ['down', () => qdrant.kill(), () => qdrant.restart()],
  ['hung', async () => qdrant.freeze(), async () => qdrant.thaw()],
])('while it is %s, writes and keywords work, and what is forgotten never comes back', async (_, fail, mend) => {
  const home = newHome();
  const { collection } = await bootstrap(home);
  const indexedItems = () =>
    [...qdrant.collections.get(collection)!.points.values()].flatMap((point) => point.payload.item ?? []);
  const server = await testServer(home);
  const { memory_id: heron } = await server.call('remember', { content: 'Locker word is heron' });
  await server.indexed();
  expect(indexedItems()).toEqual([heron]);

  await fail();
  await server.call('forget_memory', { memory_id: heron, mode: 'delete' });
  const { memory_id: moved } = await server.call('remember', { content: 'The locker moved upstairs' });
  const degraded = await server.call('recall', { query: 'locker word' });
  expect(degraded.memories).toMatchObject([{ memory_id: moved }]);
  expect(warningCodes(degraded)).toContain('DEGRADED_RETRIEVAL_MODE');
  expect(warningText(degraded, 'VECTOR_SEARCH_UNAVAILABLE')).toContain('Cannot reach Qdrant');

  await mend();
  expect(await contents(server, 'locker word heron')).toEqual(['The locker moved upstairs']);
  await server.indexed();
  expect(indexedItems()).toEqual([moved]);
});

test('an index that was wiped fills itself again, and holds no text', async () => {
  const server = await testServer(newHome());
  await server.call('remember', { content: 'Invoices go out on Friday' });
  await server.indexed();
  qdrant.collections.clear();
  await server.indexed();
  const points = [...qdrant.collections.values()].flatMap((collection) => [...collection.points.values()]);
  expect(points.filter(({ vector }) => vector.keepsake)).toHaveLength(1);
  expect(JSON.stringify(points)).not.toContain('Invoices');
});

test.each([
  ['wrong-horse-battery', /refused the API key/],
  ['wrong-horse\nbattery', /API key has a character/],
  [undefined, /wants an API key/],
])('the key %j is named as the fault, and never printed', async (qdrantApiKey, message) => {
  const server = await testServer(newHome({ qdrantApiKey }), { env: { LOG_LEVEL: 'debug' } });
  await server.call('remember', { content: 'Gate code changed' });
  const recalled = await server.call('recall', { query: 'gate' });
  expect(recalled.memories).toHaveLength(1);
  expect(warningText(recalled, 'VECTOR_SEARCH_UNAVAILABLE')).toMatch(message);
  expect(JSON.stringify(recalled) + server.stderr()).not.toContain('wrong-horse');
});

test("a collection that Keepsake didn't create is never changed, even under one of its names", async () => {
  const index = await indexOf(newHome());
  const { name } = await index.describe('model');
  const foreign = new StandInCollection({ size: 2, distance: 'Cosine' });
  qdrant.collections.set(name, foreign);
  qdrant.requests.length = 0;
  const item = { id: 'a', ownerId: 'a', workspace: 'w', vectors: [Float32Array.of(1, 0)] };
  const refusal = /not created by Keepsake.*qdrant\.collection/;
  await expect(index.apply('model', { put: [item], remove: [] })).rejects.toThrow(refusal);
  await expect(index.progress('model')).rejects.toThrow(refusal);
  await expect(index.clear('model')).rejects.toThrow(refusal);
  await index.erase({ workspace: 'w' });
  await index.clear();
  expect(qdrant.collections.get(name)).toBe(foreign);
  expect(qdrant.requests.filter((request) => !request.startsWith('get '))).toEqual([]);
});

test('two memory stores on one server keep their vectors apart', async () => {
  const [mine, theirs] = [await indexOf(newHome()), await indexOf(newHome())];
  const progress = { epoch: 'e', position: 3 };
  await mine.apply('model', { put: [], remove: [], progress });
  expect(await theirs.progress('model')).toBeNull();
  await theirs.clear();
  expect(await mine.progress('model')).toEqual(progress);
});

test('qdrant bootstrap creates the collection once, and mends its indexes', async () => {
  const home = newHome();
  const first = await bootstrap(home);
  expect(first).toMatchObject({ created: true, dimensions: 384, version: '1.19.0' });
  const { indexes } = qdrant.collections.get(first.collection)!;
  indexes.delete('owner');
  expect(await bootstrap(home)).toEqual({ ...first, created: false });
  expect([...indexes.keys()].sort()).toEqual(['item', 'owner', 'workspace']);
  expect(await bootstrap(testHome())).toMatchObject({ error: { message: expect.stringContaining('QDRANT_URL') } });
});

describe.each(VERSIONS)('the check against the OpenAPI file of %s', (version) => {
  test('notices an operation, a key, a value or a reply that the file does not allow', ({ skip }) => {
    skip(!hasOpenApi(), NO_OPENAPI);
    const spec = openApi(version);
    const post = (operation: string, body: unknown) => ({
      method: 'post',
      path: `/collections/{collection_name}/points/${operation}`,
      query: new URLSearchParams(),
      body,
    });
    expect(spec.request(post('count', { exact: true, filter: null }))).toBeUndefined();
    expect(spec.request(post(version === '1.9.3' ? 'query' : 'search', {}))).toMatch(/has no post/);
    expect(spec.request(post('count', { exactly: true }))).toMatch(/additional/);
    expect(spec.request(post('count', { filter: { must: [{ key: 7 }] } }))).toMatch(/must be string/);
    expect(spec.reply(post('count', {}), 200, { result: {} })).toMatch(/required/);
  });
});
