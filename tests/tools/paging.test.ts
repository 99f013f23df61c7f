import { expect, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import {
  contentsOf,
  createGraph,
  link,
  namesOf,
  observe,
  remember,
  thing,
  times,
  triplesOf,
} from '../support/shapes.ts';
import type { Args, Data } from '../support/tools.ts';

const app = sharedServer();

/** "About 8,000", counted apart from the server: a CJK character is one token, and four others are. */
const BUDGET = 8800;
const tokensOf = (text: string) => text.length / 4 + 0.75 * (text.match(/[\u2e80-\uffff]/g)?.length ?? 0);

const LATIN =
  times(14_000, (index) => `tea"${index}\n`)
    .join('')
    .slice(0, 99_999) + '.';
const HAN = `tea ${times(30_000, (index) => (index % 7 ? String.fromCodePoint(0x4e00 + (index % 9000)) : '🎉')).join('')}`;

async function withinBudget(tool: string, args: Args): Promise<Data> {
  const { isError, data, texts } = await app.attempt(tool, args);
  expect(isError, texts[0]).toBe(false);
  expect(tokensOf(texts.join('')), `${tool}: text`).toBeLessThan(BUDGET);
  expect(tokensOf(JSON.stringify(data)), `${tool}: structuredContent`).toBeLessThan(BUDGET);
  expect(JSON.stringify(data)).not.toMatch(/\\ud[89a-f]/);
  if (data.next_cursor) {
    expect(data.truncated).toBe(true);
    expect(texts.join('')).toContain(data.next_cursor);
  }
  return data;
}

async function allPages(tool: string, args: Args = {}): Promise<Data[]> {
  const pages = [await withinBudget(tool, args)];
  for (let cursor; (cursor = pages.at(-1)!.next_cursor);) {
    expect(pages.length).toBeLessThan(200);
    pages.push(await withinBudget(tool, { ...args, cursor }));
  }
  expect(pages.at(-1)!.truncated).toBeFalsy();
  return pages;
}

/** Each entity's observations, put together again from its parts on every page. */
function rejoin(parts: Data[], keyOf = (part: Data): string => part.name): Record<string, string[]> {
  const whole: Record<string, string[]> = {};
  const unfinished = new Set<string>();
  for (const part of parts) {
    const [key, [first, ...rest]] = [keyOf(part), part.observations];
    const texts = (whole[key] ??= []);
    if (first !== undefined) texts.push(unfinished.delete(key) ? texts.pop() + first : first, ...rest);
    if (part.continues) unfinished.add(key);
  }
  return whole;
}

test.each([undefined, 'tea'])('recall of %s pages through huge and many memories, and loses nothing', async (query) => {
  const contents = [LATIN, HAN, ...times(60, (index) => `tea ${index} ${'word '.repeat(150)}end`)];
  for (const content of contents) await remember(app, content);
  await app.indexed();
  const whole: Record<string, string> = {};
  for (const page of await allPages('recall', { query, limit: 50 })) {
    for (const { memory_id, content } of page.memories) whole[memory_id] = (whole[memory_id] ?? '') + content;
  }
  expect(Object.values(whole).toSorted()).toEqual(contents.toSorted());
});

test('every graph read pages through huge entities and many relations, and loses nothing', async () => {
  const huge = thing('Huge tea', [
    'first',
    LATIN,
    'between',
    HAN,
    ...times(900, (index) => `note ${index} ${'word '.repeat(10)}end`),
  ]);
  const entities = [...times(150, (index) => thing(`Tea ${index}`, [`sort ${index}`])), huge];
  const relations = entities.flatMap(({ name }) =>
    ['blends', 'follows', 'outsells'].map((type) => link(huge.name, type, name, { confidence: 0.5 })),
  );
  await createGraph(app, entities, relations);
  await app.indexed();
  for (const [tool, args] of [
    ['read_graph', {}],
    ['open_nodes', { names: namesOf({ entities }) }],
    ['search_nodes', { query: 'tea' }],
    ['get_graph_at_time', { timestamp: Date.now() + 60_000 }],
    ['get_decayed_graph', {}],
  ] as const) {
    const pages = await allPages(tool, args);
    expect(rejoin(pages.flatMap((page) => page.entities)), tool).toEqual(
      Object.fromEntries(entities.map(({ name, observations }) => [name, observations])),
    );
    expect([...new Set(pages.flatMap(triplesOf))].toSorted(), tool).toEqual(triplesOf({ relations }));
    if (tool === 'read_graph') expect(pages.flatMap(triplesOf)).toHaveLength(relations.length);
  }
  const best = await allPages('semantic_search', { query: 'huge', limit: 1 });
  expect(rejoin(best.flatMap((page) => page.entities))).toEqual({ [huge.name]: huge.observations });
  for (const tool of ['recall', 'get_context_pack'])
    await withinBudget(tool, { query: 'huge tea note', max_tokens: 8000 });
});

test('histories page too', async () => {
  const owns = link('Mai', 'owns', 'Mai');
  await createGraph(app, [thing('Mai', [HAN])], [owns]);
  await observe(app, 'Mai', 'later');
  const versions = (await allPages('get_entity_history', { entityName: 'Mai' })).flatMap((page) => page.history);
  expect(rejoin(versions, (part) => part.version)).toEqual({ 1: [HAN], 2: [HAN, 'later'] });

  for (let step = 1; step <= 30; step++)
    await app.call('update_relation', { relation: { ...owns, metadata: { step, note: 'x'.repeat(3000) } } });
  const steps = (await allPages('get_relation_history', owns)).flatMap((page) =>
    page.history.map(({ metadata }: Data) => metadata.step),
  );
  expect(steps).toEqual([undefined, ...times(30, (index) => index + 1)]);
});

test('the replies to the largest writes fit the budget', async () => {
  const names = times(1000, (index) => `Entity ${index} ${'部'.repeat(60)}`);
  await withinBudget('create_entities', { entities: names.map((name, index) => thing(name, index ? [] : [HAN])) });
  await withinBudget('create_relations', { relations: names.map((name) => link(name, 'is', name)) });
  await withinBudget('add_observations', { observations: [{ entityName: names[1], contents: [HAN, LATIN] }] });
  await withinBudget('delete_entities', { entityNames: names.map((name) => `No ${name}`) });
  await withinBudget('open_nodes', { names: names.map((name) => `No ${name}`) });
  const facts = names.map((object) => ({ subject: 'Mai', predicate: 'owns', object }));
  await withinBudget('remember_facts', { memory_id: await remember(app, 'Mai owns much'), facts });
  await withinBudget('recall', { query: 'Mai' });
  expect(new Set((await app.pages('read_graph')).flatMap(namesOf)).size).toBe(1000);
});

test('the largest metadata and tags do not break the budget', async () => {
  const heavy = { metadata: { note: 'x'.repeat(60_000) }, tags: times(100, (index) => `${index}${'部'.repeat(400)}`) };
  await remember(app, 'Heavy', heavy);
  await createGraph(app, [thing('Mai', ['Heavy'], heavy)], [link('Mai', 'is', 'Mai', { metadata: heavy.metadata })]);
  expect(JSON.stringify(await allPages('recall'))).toContain('Heavy');
  expect(JSON.stringify(await allPages('read_graph'))).toContain('Heavy');
  await withinBudget('get_relation', link('Mai', 'is', 'Mai'));
});

test.each(['remember', 'forget_memory'])('a %s between pages makes recall neither skip nor repeat', async (tool) => {
  const notes = times(6, (index) => `note ${index}`);
  for (const note of notes) await remember(app, note);
  const first = await app.call('recall', { limit: 3 });
  await app.call(tool, tool === 'remember' ? { content: 'newcomer' } : { memory_id: first.memories[0].memory_id });
  const second = await app.call('recall', { limit: 3, cursor: first.next_cursor });
  expect([first, second].flatMap(contentsOf)).toEqual(notes.toReversed());
});

test('a deletion between pages makes read_graph skip nothing', async () => {
  const names = times(6, (index) => `Entity ${index}`);
  await createGraph(
    app,
    names.map((name) => thing(name, ['word '.repeat(2500)])),
  );
  const start = await app.call('read_graph');
  await app.call('delete_entities', { entityNames: [names[0]] });
  const rest = await app.pages('read_graph', { cursor: start.next_cursor });
  expect([...new Set([start, ...rest].flatMap(namesOf))]).toEqual(names);
});
