import { describe, expect, onTestFinished, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import { createGraph, DAY, iso, link, namesOf, observe, thing, triplesOf } from '../support/shapes.ts';
import type { Data } from '../support/tools.ts';

const app = sharedServer();
const OWNS = link('Mai', 'owns', 'Atlas');

describe('history', () => {
  test('never shows a thing twice, though it is created again with an earlier start', async () => {
    const start = app.clock.advance(DAY);
    await createGraph(app, [thing('Mai', ['first']), 'Atlas', 'Bao'], [link('Bao', 'knows', 'Atlas')]);
    const ended = app.clock.advance(DAY);
    await app.call('delete_entities', { entityNames: ['Mai'] });
    await app.call('delete_relations', { relations: [link('Bao', 'knows', 'Atlas')] });
    app.clock.advance(DAY);
    const early = { validFrom: start };
    await createGraph(app, [thing('Mai', ['second'], early)], [link('Bao', 'knows', 'Atlas', early)]);
    for (const [timestamp, said] of [
      [start, 'first'],
      [ended, 'second'],
    ]) {
      const graph = await app.call('get_graph_at_time', { timestamp });
      expect(graph.entities.flatMap(({ observations }: Data) => observations)).toEqual([said]);
      expect(triplesOf(graph)).toEqual(['Bao knows Atlas']);
    }
  });

  test('of an entity is every version in order, and outlives its deletion', async () => {
    const start = app.clock.advance(DAY);
    await createGraph(app, [thing('Mai', ['one'])]);
    app.clock.advance(DAY);
    await observe(app, 'Mai', 'two');
    app.clock.advance(DAY);
    await app.call('delete_entities', { entityNames: ['Mai'] });
    const { texts, data } = await app.attempt('get_entity_history', { entityName: 'Mai' });
    expect(data.history).toMatchObject([
      { version: 1, observations: ['one'], createdAt: start, validFrom: start, validTo: start + DAY },
      { version: 2, observations: ['one', 'two'], createdAt: start, validFrom: start + DAY, validTo: start + 2 * DAY },
    ]);
    expect(JSON.parse(texts[0]!)).toEqual(data.history);
    expect(await app.json('get_entity_history', { entityName: 'Linh' })).toEqual([]);
  });

  test('of a relation spans updates, deletion and a new start, and ignores edits of its ends', async () => {
    await createGraph(app, ['Mai', 'Atlas'], [{ ...OWNS, strength: 0.1 }]);
    for (const [tool, args] of [
      ['add_observations', { observations: [{ entityName: 'Mai', contents: ['Likes tea'] }] }],
      ['update_relation', { relation: { ...OWNS, strength: 0.2 } }],
      ['delete_relations', { relations: [OWNS] }],
      ['create_relations', { relations: [{ ...OWNS, strength: 0.3 }] }],
    ] as const) {
      app.clock.advance(DAY);
      await app.call(tool, args);
    }
    const { texts, data } = await app.attempt('get_relation_history', OWNS);
    expect(data.history).toMatchObject([0.1, 0.2, 0.3].map((strength) => ({ ...OWNS, strength })));
    expect(JSON.parse(texts[0]!)).toEqual(data.history);
    expect(await app.json('get_relation_history', link('Atlas', 'owns', 'Mai'))).toEqual([]);
  });

  test('stays in order when the clock is put back', async () => {
    const start = app.clock.advance(DAY);
    onTestFinished(() => void app.clock.set(start + DAY));
    await createGraph(app, [thing('Mai', ['one'])]);
    app.clock.advance(-60_000);
    await observe(app, 'Mai', 'two');
    const [first, second] = await app.json('get_entity_history', { entityName: 'Mai' });
    expect([first.version, second.version, first.validTo]).toEqual([1, 2, second.validFrom]);
    expect(first.validTo).toBeGreaterThanOrEqual(first.validFrom);
  });

  test('of the graph is read at a time given either way', async () => {
    const start = app.clock.advance(DAY);
    await createGraph(app, ['Mai', 'Atlas'], [OWNS]);
    app.clock.advance(DAY);
    await app.call('delete_entities', { entityNames: ['Atlas'] });
    for (const timestamp of [start + 1000, String(start + 1000), iso(start + 1000)]) {
      const past = await app.json('get_graph_at_time', { timestamp });
      expect([namesOf(past), triplesOf(past), past.total]).toEqual([['Mai', 'Atlas'], ['Mai owns Atlas'], 2]);
    }
    expect(namesOf(await app.json('get_graph_at_time', { timestamp: 0 }))).toEqual([]);
  });
});

describe('decay', () => {
  async function ownedFor(days: number, confidence: number | null = 0.8) {
    const start = app.clock.advance(DAY);
    await createGraph(app, ['Mai', 'Atlas', 'Linh'], [{ ...OWNS, confidence }]);
    app.clock.advance(days * DAY);
    return start;
  }
  const decayed = async (args = {}) => (await app.json('get_decayed_graph', args)).relations[0];
  const confidence = async (args = {}) => (await decayed(args)).confidence;

  test('halves confidence in thirty days, explains itself, and writes nothing back', async () => {
    await ownedFor(30);
    const graph = await app.json('get_decayed_graph');
    expect(graph.relations).toMatchObject([
      {
        confidence: expect.closeTo(0.4, 3),
        decay: { originalConfidence: 0.8, ageDays: expect.closeTo(30, 2), halfLifeDays: 30 },
      },
    ]);
    expect(graph.diagnostics.decay_info).toEqual({
      enabled: true,
      halfLifeDays: 30,
      minConfidence: 0.1,
      decayFactor: expect.closeTo(Math.log(0.5) / (30 * DAY), 15),
    });
    expect((await app.json('get_relation', OWNS)).confidence).toBe(0.8);
  });

  test.each([
    [0.8, 0.1],
    [0.05, 0.05],
    [0, 0],
    [null, undefined],
  ])('takes a confidence of %s to %s in years', async (given, expected) => {
    await ownedFor(1000, given);
    expect(await confidence()).toBe(expected);
  });

  test.each(['at top level', 'inside options'])('takes its arguments %s', async (where) => {
    const start = await ownedFor(30);
    const using = (args: object) => confidence(where === 'inside options' ? { options: args } : args);
    expect(await using({ reference_time: start + 60 * DAY })).toBeCloseTo(0.2, 3);
    expect(await using({ reference_time: start - 60 * DAY })).toBe(0.8);
    expect(await using({ half_life_days: 15 })).toBeCloseTo(0.2, 3);
    expect(await using({ decay_factor: Math.log(0.5) / (15 * DAY) })).toBeCloseTo(0.2, 3);
  });

  test('follows the settings, without a restart', async () => {
    await ownedFor(30);
    onTestFinished(() => app.home.configure({ decay: { halfLifeDays: 30, floor: 0.1 } }));
    app.home.configure({ decay: { halfLifeDays: 15 } });
    expect(await confidence()).toBeCloseTo(0.2, 3);
    app.home.configure({ decay: { floor: 0.3 } });
    expect(await confidence()).toBe(0.3);
  });

  test.each([
    ['creating it again', 0, () => app.call('create_relations', { relations: [OWNS] })],
    ['an observation on its start that names its end', 0, () => observe(app, 'Mai', 'Reviewed atlas, twice')],
    [
      'an observation on its end that names its start',
      0,
      () => createGraph(app, [thing('Atlas', ["Mai's favourite"])]),
    ],
    ['an observation that only contains the name', 30, () => observe(app, 'Atlas', 'Sends email from the mainframe')],
    ['an observation on neither end', 30, () => observe(app, 'Linh', 'Saw Mai at Atlas')],
  ])('after %s, counts %i days', async (_, ageDays, act) => {
    await ownedFor(30);
    await act();
    expect((await decayed()).decay).toMatchObject({ originalConfidence: 0.8, ageDays: expect.closeTo(ageDays, 2) });
  });

  test('does not drive ranking', async () => {
    await createGraph(
      app,
      [thing('Mai', ['green tea']), thing('Linh', ['tea']), 'Atlas'],
      [{ ...OWNS, confidence: 1 }],
    );
    await app.indexed();
    const ranking = async () => (await app.call('semantic_search', { query: 'green tea' })).entities;
    const before = await ranking();
    app.clock.advance(365 * DAY);
    expect(before).toHaveLength(2);
    expect(await ranking()).toEqual(before);
  });
});
