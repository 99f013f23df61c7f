import { describe, expect, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import { createGraph, DAY, link, namesOf, observe, thing, triplesOf } from '../support/shapes.ts';
import { warningText } from '../support/tools.ts';

const app = sharedServer();
const OWNS = link('Mai', 'owns', 'Atlas');
const graph = () => app.json('read_graph');
const opened = async (name: string) => (await app.json('open_nodes', { names: [name] })).entities[0];

describe('create_entities', () => {
  test("answers in Memento's shape, and in the reference server's", async () => {
    const now = app.clock.advance(DAY);
    const mai = thing('Mai', ['Likes tea']);
    const { texts, data } = await app.attempt('create_entities', { entities: [mai] });
    expect(texts.map((text) => JSON.parse(text))).toEqual([
      [{ ...mai, id: expect.any(String), version: 1, createdAt: now, updatedAt: now, validFrom: now }],
    ]);
    expect(data).toMatchObject({ entities: [mai], warnings: [] });
  });

  test('adds new observations to an existing name, and returns only what it created or changed', async () => {
    await createGraph(app, [thing('Mai', ['one']), thing('Atlas', ['same'])]);
    const { id } = await opened('Mai');
    const reply = await app.call('create_entities', {
      entities: [thing('Mai', ['one', 'two']), thing('Atlas', ['same']), thing('mai')],
    });
    expect(namesOf(reply)).toEqual(['Mai', 'mai']);
    expect(warningText(reply, 'SKIPPED')).toContain('Atlas');
    expect(await opened('Mai')).toMatchObject({ id, version: 2, observations: ['one', 'two'] });
    expect((await opened('Atlas')).version).toBe(1);
  });

  test('makes one entity of a name repeated in a call', async () => {
    await createGraph(app, [thing('Mai', ['one', 'one'], { entityType: 'person' }), thing('Mai', ['two', 'one'])]);
    expect((await graph()).entities).toMatchObject([{ entityType: 'person', observations: ['one', 'two'] }]);
  });

  test("honours Memento's times and changedBy, and ignores its id, version and validTo", async () => {
    const honoured = { createdAt: 1000, updatedAt: 3000, validFrom: 2000, changedBy: 'importer' };
    const ignored = { id: 'mine', version: 9, validTo: 4000 };
    const reply = await app.call('create_entities', { entities: [thing('Mai', [], { ...honoured, ...ignored })] });
    expect(reply.warnings).toEqual([]);
    const mai = await opened('Mai');
    expect(mai).toMatchObject({ ...honoured, version: 1 });
    expect([mai.id === 'mine', mai.validTo]).toEqual([false, undefined]);
  });

  test('takes null observations, and an unknown key with a warning', async () => {
    const reply = await app.call('create_entities', {
      entities: [{ name: 'Mai', entityType: 'person', observations: null, colour: 'red' }],
    });
    expect(reply.entities).toMatchObject([{ name: 'Mai', observations: [] }]);
    expect(warningText(reply, 'UNKNOWN_ARGUMENT')).toContain('colour');
  });
});

describe('observations', () => {
  test('are added once, in a new version, and an unknown entity is named', async () => {
    await createGraph(app, [thing('Mai', ['one'])]);
    const observations = [
      { entityName: 'Mai', contents: ['one', 'two, three', 'two, three'] },
      { entityName: 'Linh', contents: ['x'] },
    ];
    const { texts, data } = await app.attempt('add_observations', { observations });
    const result = [{ entityName: 'Mai', addedObservations: ['two, three'] }];
    expect(JSON.parse(texts[0]!)).toEqual({ result });
    expect(data.results).toEqual(result);
    expect(warningText(data, 'SKIPPED')).toContain('Linh');
    expect(texts[1]).toMatch(/SKIPPED.*Linh/s);
    expect((await observe(app, 'Mai', 'one')).results).toEqual([{ entityName: 'Mai', addedObservations: [] }]);
    expect(await opened('Mai')).toMatchObject({ version: 2, observations: ['one', 'two, three'] });
  });

  test('are deleted, each miss is named, and they can be added again', async () => {
    await createGraph(app, [thing('Mai', ['one', 'two'])]);
    const deletions = [
      { entityName: 'Mai', observations: ['one', 'never said'] },
      { entityName: 'Linh', observations: ['x'] },
    ];
    const { texts, data } = await app.attempt('delete_observations', { deletions });
    expect(texts[0]).toBe('Observations deleted successfully');
    expect(data).toMatchObject({ success: true, message: texts[0] });
    expect(warningText(data, 'SKIPPED')).toMatch(/never said.*Linh|Linh.*never said/s);
    await observe(app, 'Mai', 'one');
    const history = await app.json('get_entity_history', { entityName: 'Mai' });
    expect(history.map(({ observations }: any) => observations)).toEqual([['one', 'two'], ['two'], ['two', 'one']]);
  });
});

describe('relations', () => {
  test('stay one per triple through edits of both ends and repeats', async () => {
    await createGraph(app, ['Mai', 'Atlas']);
    for (const name of ['Mai', 'Atlas']) for (const text of ['one', 'two']) await observe(app, name, text);
    await app.call('create_relations', { relations: [OWNS] });
    await app.call('create_relations', { relations: [OWNS, OWNS] });
    await observe(app, 'Mai', 'three');
    expect(triplesOf(await graph())).toEqual(['Mai owns Atlas']);
  });

  test("keep a strength and confidence of 0, in Memento's shape", async () => {
    await createGraph(app, ['Mai', 'Atlas']);
    const now = app.clock.advance(DAY);
    const { texts, data } = await app.attempt('create_relations', {
      relations: [{ ...OWNS, strength: 0, confidence: 0, metadata: { source: 'mail' } }],
    });
    const expected = {
      ...OWNS,
      strength: 0,
      confidence: 0,
      metadata: { source: 'mail', createdAt: now, updatedAt: now },
    };
    expect(JSON.parse(texts[0]!)).toMatchObject([expected]);
    expect(data.relations).toMatchObject([OWNS]);
    expect(await app.json('get_relation', OWNS)).toMatchObject(expected);
  });

  test("honour Memento's times and changedBy", async () => {
    await createGraph(
      app,
      [thing('Mai', [], { validFrom: 1000 }), thing('Atlas', [], { validFrom: 1000 })],
      [{ ...OWNS, createdAt: 1500, updatedAt: 3000, validFrom: 2000, changedBy: 'importer' }],
    );
    const at = async (timestamp: number) => triplesOf(await app.call('get_graph_at_time', { timestamp }));
    expect([await at(1999), await at(2000)]).toEqual([[], ['Mai owns Atlas']]);
    expect(await app.json('get_relation_history', OWNS)).toMatchObject([
      { changedBy: 'importer', metadata: { createdAt: 1500, updatedAt: 3000 } },
    ]);
  });

  test('get no weights that nobody gave', async () => {
    await createGraph(app, ['Mai', 'Atlas'], [OWNS]);
    await observe(app, 'Mai', 'Works on Atlas');
    const found = await app.json('get_relation', OWNS);
    expect(['strength' in found, 'confidence' in found]).toEqual([false, false]);
  });

  test('with a missing end are skipped by name, and the rest are saved', async () => {
    await createGraph(app, ['Mai', 'Atlas']);
    const reply = await app.call('create_relations', { relations: [link('Mai', 'knows', 'Linh'), OWNS] });
    expect(warningText(reply, 'SKIPPED')).toContain('Linh');
    expect([triplesOf(reply), triplesOf(await graph())]).toEqual([['Mai owns Atlas'], ['Mai owns Atlas']]);
  });

  test('are updated in what is named, with metadata replaced whole', async () => {
    await createGraph(app, ['Mai', 'Atlas'], [{ ...OWNS, strength: 0.5, confidence: 0.6, metadata: { old: true } }]);
    const { texts } = await app.attempt('update_relation', { relation: { ...OWNS, strength: 0, confidence: null } });
    expect(texts).toEqual(['Relation updated successfully']);
    expect(await app.json('get_relation', OWNS)).toMatchObject({
      strength: 0,
      confidence: 0.6,
      metadata: { old: true },
    });
    await app.call('update_relation', { relation: { ...OWNS, metadata: { fresh: true } } });
    expect(Object.keys((await app.json('get_relation', OWNS)).metadata).toSorted()).toEqual([
      'createdAt',
      'fresh',
      'updatedAt',
    ]);
  });

  test('that do not exist cannot be updated, and read as not found', async () => {
    await createGraph(app, ['Mai', 'Atlas']);
    expect((await app.failure('update_relation', { relation: { ...OWNS, strength: 1 } })).code).toBe('NOT_FOUND');
    expect((await app.attempt('get_relation', OWNS)).texts[0]).toContain('Relation not found: Mai -> owns -> Atlas');
  });

  test('are deleted one way only, and each miss is named', async () => {
    await createGraph(app, ['Mai', 'Atlas'], [OWNS, link('Atlas', 'owns', 'Mai')]);
    const { texts, data } = await app.attempt('delete_relations', { relations: [OWNS, link('Mai', 'rents', 'Atlas')] });
    expect(texts[0]).toBe('Relations deleted successfully');
    expect(data).toMatchObject({ success: true, message: texts[0] });
    expect(warningText(data, 'SKIPPED')).toContain('rents');
    expect(triplesOf(await graph())).toEqual(['Atlas owns Mai']);
  });
});

test('delete_entities takes relations with it, names each miss, and frees the name for a new entity', async () => {
  await createGraph(app, [thing('Mai', ['old']), 'Atlas'], [OWNS, link('Atlas', 'needs', 'Mai')]);
  const { id } = await opened('Mai');
  const { texts, data } = await app.attempt('delete_entities', { entityNames: ['Mai', 'Mia'] });
  expect(texts[0]).toBe('Entities deleted successfully');
  expect(data).toMatchObject({ success: true, message: texts[0] });
  expect(warningText(data, 'SKIPPED')).toContain('Mia');
  await createGraph(app, [thing('Mai', ['new'])]);
  expect(await opened('Mai')).toMatchObject({ version: 1, observations: ['new'] });
  expect((await opened('Mai')).id).not.toBe(id);
  expect(triplesOf(await graph())).toEqual([]);
});

describe('merge_entities', () => {
  test('joins observations, tags and relations, and keeps the old names as aliases', async () => {
    await createGraph(
      app,
      [thing('Mai', ['one']), thing('M. Nguyễn', ['one', 'two'], { tags: ['vn'] }), thing('mai', ['three']), 'Atlas'],
      [OWNS, link('mai', 'owns', 'Atlas'), link('Atlas', 'needs', 'M. Nguyễn', { confidence: 0.4 })],
    );
    await app.call('merge_entities', { from: ['M. Nguyễn', 'mai'], into: 'Mai' });
    const merged = await graph();
    expect(namesOf(merged).toSorted()).toEqual(['Atlas', 'Mai']);
    expect(triplesOf(merged)).toEqual(['Atlas needs Mai', 'Mai owns Atlas']);
    expect((await app.json('get_relation', link('Atlas', 'needs', 'Mai'))).confidence).toBe(0.4);
    await observe(app, 'mai', 'four');
    expect(await opened('M. Nguyễn')).toMatchObject({
      name: 'Mai',
      tags: ['vn'],
      observations: ['one', 'two', 'three', 'four'],
    });
    const history = await app.json('get_entity_history', { entityName: 'M. Nguyễn' });
    expect(history).toContainEqual(expect.objectContaining({ name: 'M. Nguyễn', observations: ['one', 'two'] }));
  });

  test('renames, keeping the id, the relations and the history', async () => {
    await createGraph(app, [thing('Mai', ['one']), 'Atlas'], [OWNS]);
    const { id } = await opened('Mai');
    await app.call('merge_entities', { from: ['Mai'], into: 'Mai Nguyễn' });
    expect(await opened('Mai')).toMatchObject({ id, name: 'Mai Nguyễn', observations: ['one'] });
    expect(triplesOf(await graph())).toEqual(['Mai Nguyễn owns Atlas']);
    expect(namesOf({ entities: await app.json('get_entity_history', { entityName: 'Mai Nguyễn' }) })).toEqual([
      'Mai',
      'Mai Nguyễn',
    ]);
    await createGraph(app, ['Mai']);
    await app.call('merge_entities', { from: ['Mai Nguyễn'], into: 'Mai' });
    expect((await graph()).entities).toMatchObject([{ id, name: 'Mai' }, { name: 'Atlas' }]);
  });

  test('loses nothing to a merge into itself, or from nothing', async () => {
    await createGraph(app, [thing('Mai', ['one']), 'Atlas'], [OWNS]);
    const { entities, relations } = await graph();
    for (const args of [
      { from: ['Mai'], into: 'Mai' },
      { from: ['Linh'], into: 'Mai' },
      { from: ['Linh'], into: 'New' },
    ]) {
      const { isError, data } = await app.attempt('merge_entities', args);
      expect(isError ? data.error.message : warningText(data, 'SKIPPED')).toContain(args.from[0]);
    }
    expect(await graph()).toMatchObject({ entities, relations });
  });
});
