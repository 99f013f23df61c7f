import { expect, test } from 'vitest';
import { sharedServer, testServer } from '../support/fixtures.ts';
import { createGraph, link, namesOf, recalled, remember, stateFact, thing, triplesOf } from '../support/shapes.ts';

const app = sharedServer();
const OWNS = link('Mai', 'owns', 'Atlas');

test('no tool reads or changes anything across a workspace wall', async () => {
  await stateFact(app, await remember(app, 'Mai saw a heron'), 'Mai', 'saw', 'heron');
  await createGraph(
    app,
    [thing('Mai', ['heron']), thing('Atlas', ['heron']), 'Maia heron'],
    [{ ...OWNS, metadata: { bird: 'heron' } }],
  );
  await app.indexed();
  const before = await app.call('read_graph');
  const outsider = app.server.inWorkspace(app.workspace.toUpperCase());
  for (const [tool, args] of [
    ['recall', {}],
    ['recall', { query: 'Mai' }],
    ['get_context_pack', { query: 'Mai' }],
    ['read_graph', {}],
    ['open_nodes', { names: ['Mai', 'Maia hero'] }],
    ['search_nodes', { query: 'Mai' }],
    ['semantic_search', { query: 'Mai', min_similarity: 0 }],
    ['get_relation', OWNS],
    ['get_entity_history', { entityName: 'Mai' }],
    ['get_relation_history', OWNS],
    ['get_graph_at_time', { timestamp: Date.now() + 1000 }],
    ['get_decayed_graph', {}],
  ] as const) {
    expect(JSON.stringify(await app.attempt(tool, args)), tool).toContain('heron');
    expect(JSON.stringify(await outsider.attempt(tool, args)), tool).not.toContain('heron');
  }
  for (const [tool, args] of [
    ['add_observations', { observations: [{ entityName: 'Mai', contents: ['x'] }] }],
    ['delete_observations', { deletions: [{ entityName: 'Mai', observations: ['heron'] }] }],
    ['create_relations', { relations: [link('Atlas', 'owns', 'Mai')] }],
    ['update_relation', { relation: { ...OWNS, strength: 1 } }],
    ['delete_relations', { relations: [OWNS] }],
    ['merge_entities', { from: ['Mai'], into: 'Atlas' }],
    ['delete_entities', { entityNames: ['Mai'] }],
    ['create_entities', { entities: [thing('Mai', ['x'])] }],
  ] as const) {
    await outsider.attempt(tool, args);
  }
  expect(await app.call('read_graph')).toMatchObject({ entities: before.entities, relations: before.relations });
  const own = await outsider.call('read_graph');
  expect([namesOf(own), triplesOf(own)]).toEqual([['Mai'], []]);
});

test('an id from another workspace is a SCOPE_VIOLATION that gives nothing away', async () => {
  const memory_id = await remember(app, 'Locker word is heron');
  const outsider = app.server.inWorkspace('outside');
  for (const [tool, args] of [
    ['remember', { content: 'x', supersedes: memory_id }],
    ['update_memory', { memory_id, expected_version: 7, content: 'x' }],
    ['forget_memory', { memory_id }],
    ['remember_facts', { memory_id, facts: [{ subject: 'a', predicate: 'b', object: 'c' }] }],
  ] as const) {
    const { code, message } = await outsider.failure(tool, args);
    expect(code, tool).toBe('SCOPE_VIOLATION');
    expect(message).not.toMatch(new RegExp(`heron|${app.workspace}`));
  }
  expect([await recalled(app), await recalled(outsider)]).toEqual([['Locker word is heron'], []]);
});

test('the workspace is "default" unless one is named', async () => {
  await remember(app.server, 'Unplaced');
  expect([await recalled(app, { workspace: 'default' }), await recalled(app)]).toEqual([['Unplaced'], []]);
});

test('KEEPSAKE_WORKSPACE confines a server', async () => {
  const confined = await testServer(app.home, { env: { KEEPSAKE_WORKSPACE: app.workspace } });
  await remember(confined, 'Unnamed');
  await remember(confined, 'Named', { workspace: app.workspace });
  expect((await recalled(app)).toSorted()).toEqual(['Named', 'Unnamed']);
  for (const [tool, args] of [
    ['remember', { content: 'x' }],
    ['recall', {}],
    ['read_graph', {}],
    ['delete_entities', { entityNames: ['x'] }],
  ] as const) {
    expect((await confined.failure(tool, { ...args, workspace: 'default' })).code, tool).toBe('SCOPE_VIOLATION');
  }
});

test('a cursor does not carry a reader into the workspace that it came from', async () => {
  for (const content of ['heron one', 'heron two', 'heron three']) await remember(app, content);
  for (const query of [undefined, 'one two three']) {
    const { next_cursor: cursor } = await app.call('recall', { query, limit: 1 });
    expect(cursor).toBeTypeOf('string');
    expect(
      JSON.stringify(await app.attempt('recall', { query, limit: 1, cursor, workspace: 'outside' })),
    ).not.toContain('heron');
  }
});
