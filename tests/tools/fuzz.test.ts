import fc from 'fast-check';
import { expect, test } from 'vitest';
import { casesToTry } from '../support/backend.ts';
import { sharedServer } from '../support/fixtures.ts';
import { createGraph, link, remember, thing, times } from '../support/shapes.ts';
import type { Args, Data, Reply } from '../support/tools.ts';

const CASES = casesToTry(40);
const app = sharedServer({ env: { DEBUG: 'true' } });
const CALLER_FAULTS = ['INVALID_INPUT', 'NOT_FOUND', 'VERSION_CONFLICT', 'SCOPE_VIOLATION'];

const oddValue = fc.oneof(
  fc.constantFrom(
    null,
    '',
    ' ',
    '\u0000',
    '\ud800',
    '"',
    '*',
    '[',
    '{}',
    '[[]]',
    '__proto__',
    'NaN',
    '1e999',
    -1,
    0,
    0.5,
    2 ** 31,
    2 ** 53,
    8.64e15,
    -8.64e15,
    1e300,
    5e-324,
    true,
  ),
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Mostly what the schema asks for, so that calls get past validation and reach the stores. */
function valueFor(schema: Data, key: string, ids: string[]): fc.Arbitrary<unknown> {
  const entries = Object.entries<Data>(schema.properties ?? {}).filter(
    ([name]) => name !== 'workspace' && name !== 'cursor',
  );
  const fields = Object.fromEntries(
    entries.map(([name, field]) => [
      name,
      fc.oneof({ weight: 6, arbitrary: valueFor(field, name, ids) }, { weight: 1, arbitrary: oddValue }),
    ]),
  );
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === 'array') return fc.array(valueFor(schema.items, key, ids), { minLength: 1, maxLength: 3 });
  if (schema.properties) return fc.record(fields, { requiredKeys: schema.required ?? [] });
  if (schema.type === 'object') return fc.dictionary(fc.string({ maxLength: 3 }), oddValue, { maxKeys: 2 });
  if (schema.type === 'boolean') return fc.boolean();
  if (/_at$|since|until|as_of|time/.test(key)) return fc.constantFrom('2020-01-01', '2999-01-01T00:00:00Z', 0);
  if (schema.type !== 'string') return fc.constantFrom(1, 1, 2, key === 'max_tokens' ? 500 : 1);
  return /memory_id|supersedes/.test(key) ? fc.constantFrom(...ids) : fc.constantFrom('Mai', 'Atlas', 'Linh', 'tea');
}

function expectOrderly({ isError, data, texts }: Reply, call: unknown) {
  const context = `${JSON.stringify(call)} gave ${texts[0]?.slice(0, 300)}`;
  if (isError) expect(CALLER_FAULTS, context).toContain(data.error.code);
  else
    expect(
      data.warnings.map(({ code }: Data) => code),
      context,
    ).not.toContain('DEGRADED_RETRIEVAL_MODE');
}

test('odd arguments get an answer or a plain refusal, and leave every record readable', async () => {
  const { tools } = await app.server.client.listTools();
  let answered = 0;
  for (const [index, { name, inputSchema }] of tools.entries()) {
    const ids = await Promise.all(times(3, (n) => remember(app, `tea ${name} ${n}`)));
    await createGraph(app, ['Mai', 'Atlas', 'tea'], [link('Mai', 'tea', 'Atlas', { confidence: 0.5 })]);
    for (const args of fc.sample(valueFor(inputSchema, name, ids), { seed: 29 + index, numRuns: CASES })) {
      const reply = await app.attempt(name, args as Args);
      expectOrderly(reply, [name, args]);
      answered += Number(!reply.isError);
    }
  }
  expect(answered).toBeGreaterThan((tools.length * CASES * 3) / 8);
  await app.indexed();
  for (const tool of ['recall', 'get_context_pack', 'read_graph', 'get_decayed_graph'])
    expect(await app.pages(tool)).not.toEqual([]);
});

test('a damaged or misplaced cursor gets a page or a plain refusal', async () => {
  const text = 'tea '.repeat(12_000);
  await remember(app, text);
  await createGraph(app, [thing('Mai', [text])]);
  const calls = [
    ['recall', {}],
    ['recall', { query: 'tea' }],
    ['read_graph', {}],
    ['search_nodes', { query: 'tea' }],
    ['open_nodes', { names: ['Mai'] }],
    ['get_entity_history', { entityName: 'Mai' }],
  ] as const;
  const real: string[] = await Promise.all(calls.map(async ([tool, args]) => (await app.call(tool, args)).next_cursor));
  const withOddNumber = (cursor: string, place: number, value: string) => {
    let seen = 0;
    const decoded = Buffer.from(cursor, 'base64url').toString();
    return Buffer.from(decoded.replace(/(?<=[:,[])\d+/g, (number) => (seen++ === place ? value : number))).toString(
      'base64url',
    );
  };
  for (const [index, [tool, args]] of calls.entries()) {
    const own = real[index]!;
    const damaged = fc.oneof(
      fc.constantFrom(...real),
      fc.nat(own.length).map((end) => own.slice(0, end)),
      fc
        .tuple(fc.nat(own.length), fc.base64String({ minLength: 4, maxLength: 4 }))
        .map(([at, noise]) => own.slice(0, at) + noise[0] + own.slice(at + 1)),
      fc
        .tuple(fc.nat(5), fc.constantFrom('-1', '0.5', '999999', '1e300', '9007199254740991', 'null', '"x"'))
        .map(([place, value]) => withOddNumber(own, place, value)),
      fc.json({ maxDepth: 1 }).map((json) => Buffer.from(json).toString('base64url')),
    );
    for (const cursor of fc.sample(damaged, { seed: 30 + index, numRuns: CASES })) {
      expectOrderly(await app.attempt(tool, { ...args, cursor }), [tool, Buffer.from(cursor, 'base64url').toString()]);
    }
  }
});
