import { expect, onTestFinished, test } from 'vitest';
import { openHomeStores } from '../support/backend.ts';
import { testHome, testServer } from '../support/fixtures.ts';
import { startOpenAiStandIn, type StandInOptions } from '../support/openai-stand-in.ts';
import { contentsOf, createGraph, namesOf, recalled, remember, thing } from '../support/shapes.ts';
import { warningCodes, type Tools } from '../support/tools.ts';
import { until } from '../support/until.ts';
import { rawServer } from './raw-server.ts';

async function remoteHome(options?: StandInOptions) {
  const embedder = await startOpenAiStandIn(options);
  onTestFinished(() => embedder.stop());
  const home = testHome({ settings: { embedding: { provider: 'openai', openaiBaseUrl: embedder.url } } });
  const wasSent = (text: string, model?: string) =>
    embedder.requests.some((request) => request.input.join().includes(text) && (!model || request.model === model));
  return { embedder, home, wasSent };
}

const byVector = async (tools: Tools, query: string) =>
  namesOf(await tools.call('semantic_search', { query, hybrid_search: false }));

test('in an outage, writes are saved with a warning, reads use keywords, and the index catches up unaided', async () => {
  const { embedder, home, wasSent } = await remoteHome();
  const server = await testServer(home);
  await createGraph(server, [thing('Atlas', ['A ledger'])]);
  await server.indexed();
  embedder.behave('error');
  const saved = await server.call('remember', { content: 'Invoices go out on Friday' });
  await createGraph(server, [thing('Mai', ['Plays cello'])]);
  const found = await server.call('recall', { query: 'invoices' });
  expect(warningCodes(saved)).toContain('INDEX_PENDING');
  await until('a write names the cause', async () =>
    warningCodes(await server.call('remember', { content: 'Invoices go out on Friday' })).includes(
      'EMBEDDING_UNAVAILABLE',
    ),
  );
  expect([found.ok, contentsOf(found)]).toEqual([true, ['Invoices go out on Friday']]);
  expect(warningCodes(found)).toEqual(
    expect.arrayContaining(['EMBEDDING_UNAVAILABLE', 'DEGRADED_RETRIEVAL_MODE', 'INDEX_PENDING']),
  );
  expect(warningCodes(await server.call('recall', { query: 'x', workspace: 'other' }))).not.toContain('INDEX_PENDING');
  expect(await server.json('semantic_search', { query: 'cello', hybrid_search: false })).toMatchObject({
    strategy: 'keyword',
    entities: [{ name: 'Mai' }],
  });

  embedder.behave('ok');
  embedder.requests.length = 0;
  await until('both are sent again, with no call made', () => wasSent('Invoices') && wasSent('cello'));
  await server.indexed();
  expect(await byVector(server, 'Mai plays cello')).toEqual(['Mai']);
  expect(wasSent('A ledger')).toBe(false);
});

test('what was saved in an outage is indexed by the next process', async () => {
  const { embedder, home, wasSent } = await remoteHome();
  embedder.behave('error');
  const first = await testServer(home);
  await remember(first, 'Gate code changed');
  await first.stop();
  embedder.behave('ok');
  embedder.requests.length = 0;
  const second = await testServer(home);
  expect(await recalled(second, { query: 'gate' })).toEqual(['Gate code changed']);
  await second.indexed();
  expect(wasSent('Gate code changed')).toBe(true);
});

test('an embedder that hangs holds up no handshake, write, read or exit', async () => {
  const { embedder, home } = await remoteHome();
  embedder.behave('hang');
  const server = rawServer(home);
  await server.initialize();
  const call = async (name: string, args: object) =>
    (await server.request('tools/call', { name, arguments: args })).result.structuredContent;
  expect(await call('remember', { content: 'Mai likes tea' })).toMatchObject({ ok: true });
  await until('the embedder is asked', () => embedder.requests.length);
  const other = await testServer(home);
  await remember(other, 'Linh likes rain');
  const found = await call('recall', { query: 'tea' });
  expect(contentsOf(found)).toEqual(['Mai likes tea']);
  expect(warningCodes(found)).toEqual(expect.arrayContaining(['EMBEDDING_UNAVAILABLE', 'DEGRADED_RETRIEVAL_MODE']));
  server.child.stdin.end();
  expect(await server.exited).toEqual([0, null]);
  embedder.behave('ok');
  await other.indexed();
});

test('a change of model, to another width or the same, embeds again while keywords serve', async () => {
  const { embedder, home, wasSent } = await remoteHome({ dimensions: 1536 });
  home.configure({ embedding: { provider: 'hash' } });
  const server = await testServer(home);
  await remember(server, 'Mai likes coffee');
  await createGraph(server, [thing('Mai', ['Roasts coffee']), thing('Atlas', ['A ledger'])]);
  await server.indexed();
  expect(embedder.requests).toEqual([]);
  for (const openaiModel of ['text-embedding-3-small', 'text-embedding-ada-002']) {
    home.configure({ embedding: { provider: 'openai', openaiModel } });
    expect(await recalled(server, { query: 'coffee' })).toEqual(['Mai likes coffee']);
    await server.indexed();
    expect([wasSent('Mai likes coffee', openaiModel), wasSent('Roasts coffee', openaiModel)]).toEqual([true, true]);
    expect(await byVector(server, 'Mai roasts coffee')).toEqual(['Mai']);
    expect(await server.json('get_entity_embedding', { entity_name: 'Mai' })).toMatchObject({
      dimensions: 1536,
      model: expect.stringContaining(openaiModel),
    });
  }
  for (const tool of ['semantic_search', 'search_nodes', 'recall', 'get_context_pack']) {
    expect(
      JSON.stringify(await server.attempt(tool, { query: 'coffee' })).length,
      `${tool} holds no vector`,
    ).toBeLessThan(3000);
  }
});

test('a text that the provider refuses does not hold up the others', async () => {
  const { home } = await remoteHome({ refuseText: 'unspeakable' });
  const server = await testServer(home);
  await createGraph(server, [thing('Linh', ['Something unspeakable']), thing('Mai', ['Plays cello'])]);
  await server.indexed();
  expect(await byVector(server, 'Mai plays cello')).toEqual(['Mai']);
  expect(namesOf(await server.call('search_nodes', { query: 'unspeakable' }))).toEqual(['Linh']);
});

test('an index that is cleared while a batch is being embedded still fills itself completely', async () => {
  const { embedder, home, wasSent } = await remoteHome();
  const server = await testServer(home);
  const stores = await openHomeStores(home);
  onTestFinished(() => stores.close());
  await createGraph(server, [thing('Mai', ['Plays cello'])]);
  await server.indexed();
  embedder.behave('hang');
  await createGraph(server, [thing('Atlas', ['A ledger'])]);
  await until('the batch is under way', () => wasSent('A ledger'));
  await stores.graphVectors.clear();
  embedder.behave('ok');
  await server.indexed();
  expect(await byVector(server, 'Mai plays cello')).toEqual(['Mai']);
});
