import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeepsakeError } from '../../app/shared/errors.ts';
import { entity, jsonl, openTransfer, relation } from './support.ts';

const SEED = 20_261_225;
const name = fc.constantFrom('Mai', 'mai', 'Atlas', 'Đà Nẵng', 'Đà Nẵng'.normalize('NFD'), '茶');
const text = fc.constantFrom('Works on Atlas', 'works  on atlas', 'Knows Mai', 'Tea', ' ', 'a\0b', 'ab');
const record = fc.oneof(
  fc
    .tuple(name, fc.array(text, { maxLength: 3 }), fc.nat(2))
    .map(([own, texts, n]) => ({ ...entity(own, ...texts), n })),
  fc.tuple(name, name).map(([from, to]) => relation(from, to)),
  fc.record({
    content: text,
    tags: fc.array(name, { maxLength: 1 }),
    expires_at: fc.constantFrom(null, '2001', '2999'),
  }),
);
const file = fc.array(record, { maxLength: 12 }).map((records) => jsonl(entity('Seed'), ...records));

test('a dry run counts exactly, a second run changes nothing, and an undo takes it back', async () => {
  const { bringIn, items, live, undo } = openTransfer();
  let run = 0;
  const property = fc.asyncProperty(file, file, async (earlier, content) => {
    const workspace = `w${run++}`;
    await bringIn(earlier, { workspace });
    const [before, liveBefore] = [await items(workspace), await live(workspace)];
    const { added, unchanged, skipped } = await bringIn(content, { workspace, dryRun: true });
    expect(await items(workspace)).toEqual(before);

    const report = await bringIn(content, { workspace });
    expect(report).toMatchObject({ added, unchanged, skipped });
    const after = await items(workspace);
    const count = (list: typeof after, type: string) => list.filter((item) => item.type === `${type}-history`).length;
    const grown = ['entity', 'relation', 'memory'].map((type) => count(after, type) - count(before, type));
    expect(grown).toEqual([added.entities, added.relations, added.memories]);

    expect((await bringIn(content, { workspace })).connection).toBeNull();
    expect(await items(workspace)).toEqual(after);
    if (report.connection) await undo(report.connection);
    expect(await live(workspace)).toEqual(liveBefore);
  });
  await fc.assert(property, { seed: SEED, numRuns: Number(process.env.FUZZ_RUNS ?? 10) });
});

test('repeats that are many transactions apart count as the import does', async () => {
  const { bringIn } = openTransfer();
  const lap = (n: number) =>
    Array.from({ length: 300 }, (_, at) => [
      relation(`e${at}`, 'e299'),
      entity(`e${at}`, 'same', `lap ${n}`),
      { content: `m${at}` },
    ]);
  const content = jsonl(...lap(1).flat(), ...lap(2).flat());
  const added = { entities: 300, observations: 900, relations: 300, memories: 300, facts: 0 };
  expect((await bringIn(content, { dryRun: true })).added).toEqual(added);
  expect((await bringIn(content)).added).toEqual(added);
});

test('any damage to any format gives a report or a plain refusal', async () => {
  const { bringIn, exported } = openTransfer();
  const graph = [entity('Mai', 'Sống ở Đà Nẵng'), entity('Atlas'), { ...relation('Mai', 'Atlas'), strength: 0.5 }];
  await bringIn(jsonl(...graph, { content: 'Tea', date: '2026-03-01' }));
  const samples = [
    jsonl(...graph),
    JSON.stringify({ entities: graph.slice(0, 2), relations: graph.slice(2) }, null, 1),
    'content,tags,metadata,date\n"Tea, ""hot""",a|b,"{""k"":1}",2026-03-01\n"Two\nlines",,,\n',
    '---\na: b\n---\n# One\nLead:\n- item\n  - inner\n\n```\ncode\n```\n<!-- c -->\nText\n===\n',
    await exported('json'),
  ];
  const pieces = [
    '',
    '"',
    '\n',
    ',',
    '{',
    '}',
    '[',
    ']',
    '\\',
    '\0',
    '9',
    '-',
    '#',
    'null',
    '1e999',
    '"__proto__":{},',
  ];
  const insertion = fc.oneof(
    fc.constantFrom(...pieces).map((piece) => Buffer.from(piece)),
    fc.uint8Array({ maxLength: 3 }),
  );
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(1e6)), fc.nat(3), insertion), { minLength: 1, maxLength: 3 });
  let [run, accepted] = [0, 0];
  const property = fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, damage) => {
    const bytes = damage.reduce((whole, [place, cut, inserted]) => {
      const at = place % whole.length;
      return Buffer.concat([whole.subarray(0, at), inserted, whole.subarray(at + cut)]);
    }, Buffer.from(sample));
    const workspace = `w${run++}`;
    const preview = await bringIn(bytes, { workspace, dryRun: true }).catch((error: unknown) => {
      if (!(error instanceof KeepsakeError && error.code === 'INVALID_INPUT')) throw error;
    });
    // Each real import makes a backup, so only some are tried.
    if (preview && accepted++ % 10 === 0) expect((await bringIn(bytes, { workspace })).added).toEqual(preview.added);
  });
  await fc.assert(property, { seed: SEED, numRuns: 15 * Number(process.env.FUZZ_RUNS ?? 10) });
  expect(accepted).toBeGreaterThan(run / 2);
});
