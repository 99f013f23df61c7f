import { describe, expect, test } from 'vitest';
import { emptyStores, shorthand } from './harness.ts';
import { ALL, AWKWARD_TEXT, entity, LONG_NAME, newId, relation, revise, sorted, W } from './records.ts';

const harness = emptyStores();
const { put, erase, read } = shorthand(() => harness.stores.graph);

describe('relations', () => {
  async function people() {
    const [a, b, c] = [entity('A'), entity('B'), entity('C')];
    await put({ entities: [a, b, c] });
    return { a, b, c };
  }

  test('are found by ends and exact type, while live', async () => {
    const { a, b, c } = await people();
    const [before, knows] = revise(relation(a, b), 200, { strength: 0 });
    const others = [
      relation(b, a),
      relation(a, b, { relationType: 'Knows' }),
      relation(a, b, { relationType: AWKWARD_TEXT }),
      relation(a, b, { relationType: LONG_NAME }),
    ];
    const closed = relation(a, c, { validTo: 200 });
    await put({ relations: [before, knows, ...others, closed] });
    expect(await read.relations([knows, closed, relation(c, b)])).toEqual([knows]);
    expect(sorted(await read.relations(others))).toEqual(others);
  });

  test('are refused when one with the same key is live, and taken once it has closed', async () => {
    const { a, b } = await people();
    const [first, second] = [relation(a, b), relation(a, b, { validFrom: 200 })];
    await expect(put({ relations: [first, second] })).rejects.toThrow();
    await put({ relations: [first] });
    await expect(put({ relations: [second] })).rejects.toThrow();
    expect(await read.relations([first])).toEqual([first]);
    await put({ relations: [{ ...first, validTo: 200 }, second] });
    expect(await read.relations([first])).toEqual([second]);
  });

  test('are found between one entity and some others, either way', async () => {
    const { a, b, c } = await people();
    const between = [relation(a, b), relation(b, a), relation(a, b, { relationType: 'owns' })];
    await put({
      relations: [...between, relation(a, c), relation(b, c), relation(a, b, { relationType: 'met', validTo: 200 })],
    });
    expect(sorted(await read.relationsBetween(a.id, [b.id, newId()]))).toEqual(between);
  });

  test('are listed per entity by id, leaving it or at either end, a loop once', async () => {
    const { a, b, c } = await people();
    const [ba, loop, ab, closed] = [relation(b, a), relation(a, a), relation(a, b), relation(a, c, { validTo: 200 })];
    await put({ relations: [closed, ab, loop, ba] });
    expect(await read.relationsOf([c.id, a.id, b.id], { ends: 'from', ...ALL })).toEqual([[], [loop, ab], [ba]]);
    expect(await read.relationsOf([a.id, b.id], { ends: 'either', ...ALL })).toEqual([
      [ba, loop, ab],
      [ba, ab],
    ]);
    expect(await read.relationsOf([a.id, b.id], { ends: 'either', offset: 1, limit: 1 })).toEqual([[loop], [ab]]);
    for (const [at, expected] of [
      [0, []],
      [99, []],
      [100, [closed]],
      [199, [closed]],
      [200, []],
    ] as const) {
      expect(await read.relationsOf([c.id], { ends: 'either', at, ...ALL }), `at ${at}`).toEqual([expected]);
    }
  });

  test('follow a version that moves an end, and keep the old end in the past', async () => {
    const { a, b, c } = await people();
    const original = relation(a, b);
    const [before, moved] = revise(original, 200, { toId: c.id });
    await put({ relations: [original] });
    await put({ relations: [before, moved] });
    expect(await read.relationsOf([b.id, c.id], { ends: 'either', ...ALL })).toEqual([[], [moved]]);
    expect(await read.relationsOf([b.id, c.id], { ends: 'either', at: 150, ...ALL })).toEqual([[before], []]);
    expect(await read.relations([before, moved])).toEqual([moved]);
  });

  test('give their versions by validFrom, then id, then version', async () => {
    const { a, b, c } = await people();
    const [ab1, ab2] = revise(relation(a, b), 1000);
    const [cb1, cb2] = revise(relation(c, b), 100);
    const earlier = relation(a, b, { validFrom: 10, validTo: 20 });
    await put({ relations: [earlier, cb1, cb2, ab1, ab2, relation(b, a), relation(a, b, { relationType: 'owns' })] });
    const ends = { fromIds: [a.id, c.id], toIds: [b.id], relationType: 'knows' };
    expect(await read.relationVersions({ id: ab1.id }, ALL)).toEqual([ab1, ab2]);
    expect(await read.relationVersions({ id: ab1.id }, { offset: 1, limit: 5 })).toEqual([ab2]);
    expect(await read.relationVersions(ends, ALL)).toEqual([earlier, ab1, cb1, cb2, ab2]);
    expect(await read.relationVersions(ends, { offset: 2, limit: 2 })).toEqual([cb1, cb2]);
    await erase({ relations: [ab2] });
    expect(await read.relations([ab2])).toEqual([]);
    expect(await read.relationVersions({ id: ab1.id }, ALL)).toEqual([ab1]);
  });

  test('that are live are listed by when they were last reinforced', async () => {
    const { a, b, c } = await people();
    const foreign = entity('X', { workspace: 'other' });
    const [newer, older] = [relation(a, b, { reinforcedAt: 1000 }), relation(b, c, { reinforcedAt: 900 })];
    const unlisted = [
      ...revise(relation(a, c), 2000, { reinforcedAt: 2000 }),
      relation(c, a, { validTo: 200 }),
      relation(foreign, foreign),
    ];
    await put({ entities: [foreign], relations: [newer, older, ...unlisted] });
    expect(await read.relationsReinforcedBefore(W, 2000, ALL)).toEqual([older, newer]);
    expect(await read.relationsReinforcedBefore(W, 2001, { offset: 1, limit: 1 })).toEqual([newer]);
    expect(await read.liveCounts(W)).toEqual({ entities: 3, relations: 3 });
  });
});
