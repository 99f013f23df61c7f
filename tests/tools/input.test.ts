import { describe, expect, onTestFinished, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import { contentsOf, createGraph, link, namesOf, recalled, remember, thing, times } from '../support/shapes.ts';
import { warningCodes, warningText, type Args } from '../support/tools.ts';

const app = sharedServer();
const OWNS = link('Mai', 'owns', 'Atlas');

const nested = (levels: number): Args => (levels === 1 ? { leaf: 1 } : { inner: nested(levels - 1) });

describe('lenient input', () => {
  test('takes lists, objects and numbers as strings, and a lone item for a list', async () => {
    await remember(app, 'Budget for 2026', { tags: '["ops","db"]', metadata: '{"team":"core"}', importance: '0.5' });
    await remember(app, 'Plan for 2026', { tags: 'ops' });
    for (const filter of [
      { tags: '["ops","db"]' },
      { tags: 'ops,db' },
      { tags: 'db', kinds: 'semantic' },
      { metadata: '{"team":"core"}' },
    ]) {
      expect(await recalled(app, { query: '2026', limit: '5', ...filter }), JSON.stringify(filter)).toEqual([
        'Budget for 2026',
      ]);
    }
    expect(await recalled(app, { query: 2026, limit: '1' })).toHaveLength(1);
  });

  test('does so at any depth', async () => {
    await app.call('create_entities', { entities: JSON.stringify([thing('Mai')]) });
    await app.call('create_entities', { entities: { name: 'Atlas', entityType: 'thing', observations: '["a","b"]' } });
    await app.call('create_relations', { relations: [JSON.stringify({ ...OWNS, strength: '0' })] });
    await app.call('update_relation', { relation: JSON.stringify({ ...OWNS, confidence: '0.25' }) });
    expect(await app.call('open_nodes', { names: 'Atlas' })).toMatchObject({
      entities: [{ observations: ['a', 'b'] }],
      relations: [{ strength: 0, confidence: 0.25 }],
    });
  });

  test('leaves text as text', async () => {
    const texts = ['tea, coffee', '[draft] notes', '{"a":1}', 'null', 'false', '007'];
    await createGraph(app, ['Nguyễn, Mai']);
    for (const text of texts) {
      await app.call('add_observations', { observations: { entityName: 'Nguyễn, Mai', contents: text } });
      await remember(app, text);
    }
    expect((await app.call('open_nodes', { names: 'Nguyễn, Mai' })).entities[0].observations).toEqual(texts);
    expect((await recalled(app)).toSorted()).toEqual(texts.toSorted());
  });

  test('takes null and blank options as omitted, and warns of unknown keys', async () => {
    await remember(app, 'Mai likes tea', { project: null, kind: null, expires_at: '', tags: null });
    const found = await app.call('recall', {
      query: 'tea',
      limit: null,
      tags: '',
      project: '',
      since: '',
      cursor: '',
      cwd: '/p',
    });
    expect(contentsOf(found)).toEqual(['Mai likes tea']);
    expect(warningText(found, 'UNKNOWN_ARGUMENT')).toContain('cwd');
  });

  test('takes a call with no arguments at all', async () => {
    expect((await app.server.client.callTool({ name: 'read_graph' })).structuredContent).toMatchObject({
      entities: [],
    });
  });

  test("takes every argument of Memento's without a warning", async () => {
    const temporal = { id: 'x', version: 1, createdAt: 1, updatedAt: 1, validFrom: 1, validTo: null, changedBy: 'me' };
    const weights = { strength: 0.5, confidence: 0.5, metadata: { a: 1 } };
    for (const [tool, args] of [
      ['create_entities', { entities: [thing('Mai', [], temporal), thing('Atlas', [], temporal)] }],
      ['create_relations', { relations: [{ ...OWNS, ...weights, ...temporal }] }],
      ['update_relation', { relation: { ...OWNS, ...weights, ...temporal, strength: 1 } }],
      ['add_observations', { observations: [{ entityName: 'Mai', contents: ['x'], ...weights }], ...weights }],
      ['read_graph', { random_string: 'x' }],
      ['get_decayed_graph', { reference_time: 1, decay_factor: -1e-9 }],
    ] as const) {
      expect((await app.call(tool, args)).warnings, tool).toEqual([]);
    }
  });
});

describe('bad input names the field, and changes nothing', () => {
  const [LONG_TEXT, LONG_NAME] = ['x'.repeat(100_001), 'x'.repeat(501)];
  const good = thing('Linh');
  test.each([
    ['content', 'remember', {}],
    ['content', 'remember', { content: ' \n ' }],
    ['content', 'remember', { content: { text: 'x' } }],
    ['content', 'remember', { content: LONG_TEXT }],
    ['kind.*semantic', 'remember', { content: 'x', kind: 'gossip' }],
    ['importance.*1', 'remember', { content: 'x', importance: 7 }],
    ['importance', 'remember', { content: 'x', importance: 'high' }],
    ['occurred_at.*ISO', 'remember', { content: 'x', occurred_at: 'sometime in 12' }],
    ['expires_at', 'remember', { content: 'x', expires_at: '2025-02-30' }],
    ['expires_at', 'remember', { content: 'x', expires_at: 1e20 }],
    ['project.*500', 'remember', { content: 'x', project: LONG_NAME }],
    ['workspace.*500', 'remember', { content: 'x', workspace: LONG_NAME }],
    ['metadata', 'remember', { content: 'x', metadata: [1] }],
    ['metadata.*64', 'remember', { content: 'x', metadata: { text: '部'.repeat(22_000) } }],
    ['metadata.*16', 'remember', { content: 'x', metadata: nested(17) }],
    ['metadata', 'remember', { content: 'x', metadata: `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}` }],
    ['limit', 'recall', { limit: -1 }],
    ['cursor', 'recall', { cursor: 'made up' }],
    ['expected_version', 'update_memory', { memory_id: 'x', content: 'x' }],
    ['mode.*archive', 'forget_memory', { memory_id: 'x', mode: 'purge' }],
    ['memory_id', 'forget_memory', { memory_id: '' }],
    ['predicate', 'remember_facts', { memory_id: 'x', facts: [{ subject: 'a', object: 'c' }] }],
    ['entities.*1.*name', 'create_entities', { entities: [good, thing('')] }],
    ['name.*500', 'create_entities', { entities: [good, thing(LONG_NAME)] }],
    ['observations', 'create_entities', { entities: [good, thing('Mai', [LONG_TEXT])] }],
    ['entities.*1,?000', 'create_entities', { entities: times(1001, (index) => thing(`e${index}`)) }],
    ['entities', 'create_entities', { entities: '[{"name":"Linh"' }],
    ['confidence', 'create_relations', { relations: [link('Atlas', 'needs', 'Mai'), { ...OWNS, confidence: 95 }] }],
    ['entityNames', 'delete_entities', { entityNames: '' }],
    ['entityNames', 'delete_entities', { entityNames: null }],
    ['relationType', 'delete_relations', { relations: [OWNS, { ...OWNS, relationType: '' }] }],
    ['into', 'merge_entities', { from: ['Mai'], into: ' ' }],
    ['timestamp', 'get_graph_at_time', { timestamp: 'once' }],
    ['half_life_days', 'get_decayed_graph', { half_life_days: 0 }],
    ['hybrid_search', 'semantic_search', { query: 'x', hybrid_search: 'perhaps' }],
  ])('%s in %s (%#)', async (field, tool, args) => {
    await createGraph(app, ['Mai', 'Atlas'], [OWNS]);
    const { entities, relations } = await app.call('read_graph');
    const { isError, data, texts } = await app.attempt(tool, args);
    expect([isError, data]).toEqual([
      true,
      { ok: false, error: { code: 'INVALID_INPUT', message: expect.stringMatching(new RegExp(field, 's')) } },
    ]);
    expect(JSON.parse(texts[0]!)).toEqual(data);
    expect(data.error.message.length).toBeLessThan(1000);
    expect(await app.call('read_graph')).toMatchObject({ entities, relations });
    expect(await recalled(app)).toEqual([]);
  });
});

test('input right at the limits is taken', async () => {
  await remember(app, 'x'.repeat(100_000), { project: '部'.repeat(500), metadata: nested(16) });
  await remember(app, 'heavy', { metadata: { text: 'x'.repeat(63_000) } });
  await createGraph(
    app,
    times(1000, (index) => String(index).padEnd(index ? 1 : 500, '部')),
  );
  expect(new Set((await app.pages('read_graph')).flatMap(namesOf)).size).toBe(1000);
});

describe('text', () => {
  test('is stored in NFC, in every field', async () => {
    const [composed, split] = ['Đà Nẵng', 'Đà Nẵng'.normalize('NFD')];
    await remember(app, split, { project: split, tags: [split], metadata: { [split]: split } });
    await createGraph(app, [thing(split, [split]), thing(composed, [composed])]);
    expect((await app.call('recall', { project: composed })).memories).toMatchObject([
      { content: composed, tags: [composed], metadata: { [composed]: composed } },
    ]);
    expect((await app.call('read_graph')).entities).toMatchObject([{ name: composed, observations: [composed] }]);
  });

  test('is literal, whatever it looks like', async () => {
    const texts = [
      "'); DROP TABLE memories; --",
      '"}) DETACH DELETE n //',
      '__proto__',
      'constructor',
      '$& ${x} %s',
      '<b>&amp;</b>',
      'a\r\n\tb',
      '🧑‍🚀',
    ];
    await createGraph(
      app,
      texts.map((text) => thing(text, [text])),
      texts.map((text) => link(text, text, text)),
    );
    const graph = await app.call('open_nodes', { names: texts });
    expect(graph).toMatchObject({ entities: texts.map((text) => thing(text, [text])), warnings: [] });
    expect(graph.relations).toMatchObject(texts.map((text) => link(text, text, text)));
  });

  test('that no store could hold is cleaned, with a warning', async () => {
    const saved = await app.call('remember', {
      content: 'before\u0000after \ud83d end',
      metadata: { 'k\u0000': 'v\u0000' },
    });
    expect(warningCodes(saved)).toEqual(['TEXT_CLEANED']);
    const { memories } = await app.call('recall', { query: 'end' });
    expect(memories[0].content).toMatch(/^before.?after .? end$/);
    expect(JSON.stringify(memories)).not.toMatch(/\\u0000|\\ud83d/);
  });
});

describe('secrets', () => {
  // Made up, and put together here so that no scanner takes this file for a leak.
  const BODY = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
  const KEY = ['sk', 'proj', BODY].join('-');
  const pem = (edge: string) => `-----${edge} OPENSSH PRIVATE KEY-----`;

  test.each([
    ['an OpenAI key', KEY],
    ['a GitHub token', ['ghp', BODY].join('_')],
    ['a Slack token', ['xoxb', '1234567890', BODY].join('-')],
    ['a bearer token', `Authorization: Bearer ${BODY}`],
    ['a JSON web token', ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiIxMjM0NTY3ODkwIn0', BODY].join('.')],
    ['a private key', [pem('BEGIN'), BODY, BODY, pem('END')].join('\n')],
  ])('%s is redacted, and the words around it kept', async (_, secret) => {
    const saved = await app.call('remember', { content: `Use ${secret} for staging` });
    expect(warningCodes(saved)).toEqual(['SECRET_REDACTED']);
    const [content] = await recalled(app);
    expect(content).toMatch(/^Use .+ for staging$/s);
    expect(content + JSON.stringify(saved)).not.toContain(BODY);
  });

  test('ordinary text is not', async () => {
    const content =
      'Commit 3f786850e387550fdab836ed7e6dc881de23001b fixed task-management-and-scheduling-for-teams; the token is rotated weekly';
    expect((await app.call('remember', { content })).warnings).toEqual([]);
    expect(await recalled(app)).toEqual([content]);
  });

  test('unless the person turns that off', async () => {
    app.home.configure({ redactSecrets: false });
    onTestFinished(() => app.home.configure({ redactSecrets: true }));
    expect((await app.call('remember', { content: KEY })).warnings).toEqual([]);
    expect(await recalled(app)).toEqual([KEY]);
  });
});
