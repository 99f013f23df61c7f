import { describe, expect, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import { createGraph, DAY, iso, link, namesOf, observe, thing, times, triplesOf } from '../support/shapes.ts';
import { warningText } from '../support/tools.ts';

const app = sharedServer({ env: { DEBUG: 'true' } });
const search = async (tool: string, args: object) => namesOf(await app.call(tool, { ...args }));

test.each([
  ['read_graph', {}],
  ['open_nodes', { names: ['Mai'] }],
  ['search_nodes', { query: 'cello' }],
  ['semantic_search', { query: 'cello' }],
])("%s answers in Memento's shape, with the relations at either end", async (tool, args) => {
  await createGraph(
    app,
    [thing('Mai', ['Plays cello']), 'Atlas', 'Linh'],
    [link('Mai', 'owns', 'Atlas'), link('Linh', 'knows', 'Mai'), link('Linh', 'uses', 'Atlas')],
  );
  await app.indexed();
  const { texts, data } = await app.attempt(tool, args);
  const shown = JSON.parse(texts[0]!);
  const isWhole = tool === 'read_graph';
  expect(shown).toMatchObject({ total: isWhole ? 3 : 1, timeTaken: expect.any(Number) });
  expect(shown).not.toHaveProperty('debug');
  expect(data).toMatchObject({ entities: shown.entities, relations: shown.relations, warnings: [] });
  expect(triplesOf(data)).toEqual(['Linh knows Mai', ...(isWhole ? ['Linh uses Atlas'] : []), 'Mai owns Atlas']);
});

test('open_nodes suggests near names for one that is not found', async () => {
  await createGraph(app, ['Mai Nguyễn', 'Atlas', 'Borealis']);
  for (const [asked, near] of [
    ['Altas', 'Atlas'],
    ['atlas', 'Atlas'],
    ['Mai Nguyen', 'Mai Nguyễn'],
  ]) {
    const reply = await app.call('open_nodes', { names: [asked] });
    expect(reply.entities).toEqual([]);
    expect(warningText(reply, 'SKIPPED'), asked).toContain(near);
    expect(warningText(reply, 'SKIPPED')).not.toContain('Borealis');
  }
  expect(await app.call('open_nodes', { names: [] })).toMatchObject({ entities: [], relations: [] });
});

describe('search_nodes', () => {
  test('finds whatever a case-insensitive substring would, however many', async () => {
    const entities = [
      thing('Đà Nẵng', ['A port (central)', 'Pop. 1,200,000']),
      thing('snake_case', ['50% done', 'D:\\work\\api'], { entityType: 'ConventionRule' }),
      thing('集群', ['下周三部署redis', 'said "the end"']),
      ...times(60, (index) => thing(`Item ${index}`, [`Unportable number ${index}`])),
    ];
    await createGraph(app, entities);
    for (const query of [
      'PORT',
      'ort (cen',
      'à nẵ',
      'ĐÀ',
      ',200,',
      'e_c',
      '0% d',
      'k\\a',
      'tionru',
      '署r',
      '"the',
      'the',
      'm 1',
      'e',
      '.',
      '',
    ]) {
      const has = (text: string) => text.toLowerCase().includes(query.toLowerCase());
      const expected = entities.filter(({ name, entityType, observations }) =>
        [name, entityType, ...observations].some(has),
      );
      const found = (await app.pages('search_nodes', { query })).flatMap(namesOf);
      expect(found, query).toEqual(expect.arrayContaining(namesOf({ entities: expected })));
    }
    expect(await search('search_nodes', { query: 'z.*q' })).toEqual([]);
  });

  test('ranks partial matches of several words', async () => {
    await createGraph(app, [
      thing('Linh', ['Drinks tea']),
      thing('Mai', ['Drinks green tea']),
      thing('Atlas', ['A ledger']),
    ]);
    expect(await search('search_nodes', { query: 'green tea ceremony' })).toEqual(['Mai', 'Linh']);
  });
});

test.each(['search_nodes', 'semantic_search'])('%s filters on tags, metadata and time', async (tool) => {
  const start = app.clock.advance(DAY);
  await createGraph(app, [
    thing('A', ['note'], { tags: ['ops', 'db'], metadata: { team: 'core' } }),
    thing('B', ['note'], { tags: ['ops'] }),
  ]);
  app.clock.advance(DAY);
  await createGraph(app, [thing('C', ['note'])]);
  app.clock.advance(DAY);
  await app.call('add_observations', {
    observations: [{ entityName: 'B', contents: ['more'], metadata: { source: 'mail' } }],
  });
  await app.indexed();
  const cases = [
    [{}, 'ABC'],
    [{ tags: ['ops'] }, 'AB'],
    [{ tags: ['ops', 'db'] }, 'A'],
    [{ metadata: { team: 'core' } }, 'A'],
    [{ metadata: { source: 'mail' } }, 'B'],
    [{ metadata: { team: 'core', source: 'mail' } }, ''],
    [{ since: iso(start + DAY) }, 'BC'],
    [{ until: start + DAY - 1 }, 'AB'],
    [{ since: start + 1000, until: start + DAY + 1000 }, 'C'],
  ] as const;
  for (const [filter, expected] of cases) {
    expect((await search(tool, { query: 'note', ...filter })).toSorted().join(''), JSON.stringify(filter)).toBe(
      expected,
    );
  }
});

describe('semantic_search', () => {
  test('gives ten by default, best first with scores, and narrows by type before the limit', async () => {
    const rare = thing('Mai', ['Once bought tea among a great many other things'], { entityType: 'Person' });
    await createGraph(app, [
      rare,
      thing('Best', ['green tea']),
      ...times(80, (index) => thing(`T${index}`, [`tea ${index}`])),
    ]);
    await app.indexed();
    const found = await app.call('semantic_search', { query: 'green tea' });
    const scores = found.entities.map(({ score }: any) => score);
    expect([found.entities.length, found.entities[0].name]).toEqual([10, 'Best']);
    expect(scores).toEqual(scores.toSorted((a: number, b: number) => b - a));
    expect(scores[0]).toBeGreaterThan(scores[9]);
    expect(await search('semantic_search', { query: 'green tea', entity_types: ['person'], limit: 1 })).toEqual([
      'Mai',
    ]);
  });

  test('says which strategy it chose', async () => {
    await createGraph(app, [thing('Mai', ['Drinks green tea'])]);
    await app.indexed();
    const strategy = async (args: object) =>
      (await app.json('semantic_search', { query: 'who drinks green tea', ...args })).strategy;
    expect([await strategy({}), await strategy({ hybrid_search: 'false' })]).toEqual(['hybrid', 'vector']);
  });

  test('reads min_similarity as (1 + cos) / 2, lets keyword hits past it, and says what it removed', async () => {
    // Sharing one of two words, these have a cosine near 0.5 with the query: 0.75 on that scale.
    await createGraph(app, [thing('Mai', ['green lantern']), thing('Linh', ['green bicycle'])]);
    await app.indexed();
    const vectorOnly = { query: 'green tea', hybrid_search: false };
    expect(await search('semantic_search', { ...vectorOnly, min_similarity: 0.62 })).toHaveLength(2);
    const floored = await app.attempt('semantic_search', { ...vectorOnly, min_similarity: 0.9 });
    expect(floored.data.entities).toEqual([]);
    expect(floored.texts.join()).toMatch(/(similarity|floor)[^,]*\b2\b|\b2\b.*similarity/is);
    expect(await search('semantic_search', { query: 'green tea', min_similarity: 0.99 })).toHaveLength(2);
  });

  test('reaches the end of a long text by vector', async () => {
    await createGraph(app, [
      thing('Mai', [`${'Filler goes here. '.repeat(2000)}\n${'Herons wade. '.repeat(200)}`]),
      'Atlas',
    ]);
    await app.indexed();
    expect(await search('semantic_search', { query: 'herons wade', hybrid_search: false })).toEqual(['Mai']);
  });

  test('drops at once what was deleted, and finds what was added later', async () => {
    await createGraph(app, [thing('Mai', ['heron']), thing('Linh', ['heron']), 'Atlas']);
    await app.indexed();
    await app.call('delete_entities', { entityNames: ['Mai'] });
    await app.call('delete_observations', { deletions: [{ entityName: 'Linh', observations: ['heron'] }] });
    expect(await search('semantic_search', { query: 'heron' })).toEqual([]);
    await observe(app, 'Atlas', 'heron');
    await app.indexed();
    expect(await search('semantic_search', { query: 'heron', hybrid_search: false })).toEqual(['Atlas']);
  });
});

describe('embeddings', () => {
  test("get_entity_embedding gives an entity's own vector", async () => {
    await createGraph(app, [thing('Mai', ['tea']), thing('Atlas', ['ledger'])]);
    await app.indexed();
    const [mai, atlas] = await Promise.all(
      ['Mai', 'Atlas'].map((entity_name) => app.json('get_entity_embedding', { entity_name })),
    );
    expect(mai).toMatchObject({
      entityName: 'Mai',
      model: expect.stringContaining('hash'),
      dimensions: 384,
      lastUpdated: expect.any(Number),
    });
    expect(mai.embedding).toHaveLength(384);
    expect(Math.hypot(...mai.embedding)).toBeCloseTo(1, 2);
    expect(mai.embedding).not.toEqual(atlas.embedding);
    expect(await app.failure('get_entity_embedding', { entity_name: 'Linh' })).toEqual({
      code: 'NOT_FOUND',
      message: expect.stringMatching(/^Entity not found.*Linh/),
    });
  });

  test('the debug tools report on the real index, and write no version', async () => {
    await createGraph(app, [thing('Mai', ['tea'])]);
    await app.indexed();
    const [{ id }] = (await app.call('read_graph', { random_string: 'x' })).entities;
    expect(await app.json('force_generate_embedding', { entity_name: 'Mai' })).toMatchObject({
      success: true,
      entity: 'Mai',
      entity_id: id,
      vector_length: 384,
    });
    expect(await app.json('debug_embedding_config')).toMatchObject({
      openai_api_key_present: false,
      embedding_provider_info: { provider: 'hash', dimensions: 384 },
      pending_embedding_jobs: 0,
    });
    expect(await app.json('diagnose_vector_search')).toMatchObject({
      samples: [{ name: 'Mai', entityType: 'thing', embeddingSize: 384 }],
      vectorQueryTest: { success: true },
    });
    expect(await app.json('get_entity_history', { entityName: 'Mai' })).toHaveLength(1);
  });
});
