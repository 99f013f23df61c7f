// With vectors off: the embedder here always fails.
import { afterAll, describe, expect, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import { startOpenAiStandIn } from '../support/openai-stand-in.ts';
import { contentsOf, createGraph, namesOf, remember, thing, times } from '../support/shapes.ts';
import { warningCodes } from '../support/tools.ts';

const embedder = await startOpenAiStandIn();
embedder.behave('error');
afterAll(() => embedder.stop());
const app = sharedServer({ settings: { embedding: { provider: 'openai', openaiBaseUrl: embedder.url } } });

const SYMBOLS = [
  'OPS-417',
  'C++',
  'C#',
  "it's",
  'D:\\work\\api',
  'NOT (ready',
  'a:b',
  '50%',
  '"quoted"',
  '.*',
  'x OR y',
  '🎉',
];
const DECOYS = ['Plan C is ready', 'OPS-418 and 417 others', 'Its 50 apis work', 'Nâng cấp da', '部门的署名'];
const LONG = `${times(16_000, (index) => `w${index.toString(36)}x`)
  .join(' ')
  .slice(0, 99_991)} zanzibar`;

describe.each([
  {
    tool: 'recall',
    store: (texts: string[]) => Promise.all(texts.map((text) => remember(app, text))),
    textsOf: contentsOf,
  },
  ...['semantic_search', 'search_nodes'].map((tool) => ({
    tool,
    store: (texts: string[]) =>
      createGraph(
        app,
        texts.map((text, index) => thing(`#${index}`, [text])),
      ),
    textsOf: (data: any) => data.entities.map(({ observations }: any) => observations[0]),
  })),
])('$tool', ({ tool, store, textsOf }) => {
  const search = async (query: string) => textsOf(await app.call(tool, { query }));

  test('finds Chinese, Japanese, Korean and Vietnamese, an exact accented match first', async () => {
    const [chinese, japanese, korean, vietnamese] = [
      '下周三部署redis集群',
      '東京で会議があります',
      '서울에서 회의',
      'Họp ở Đà Nẵng',
    ] as const;
    await store([...DECOYS, chinese, japanese, korean, vietnamese]);
    const cases = [
      ['部署', chinese],
      ['群', chinese],
      ['redis', chinese],
      ['会議', japanese],
      ['서울', korean],
      ['Nẵng'.normalize('NFD'), vietnamese],
      ['hop da nang', vietnamese],
      ['nâng', 'Nâng cấp da'],
    ];
    for (const [query, expected] of cases) expect((await search(query!))[0], query).toBe(expected);
    expect(await search('da nang')).toContain(vietnamese);
  });

  test('takes punctuation as text', async () => {
    await store([...DECOYS, ...SYMBOLS.map((symbol) => `See ${symbol} here`)]);
    for (const symbol of SYMBOLS) expect((await search(symbol))[0], symbol).toBe(`See ${symbol} here`);
  });

  test('answers a whole question from a partial match', async () => {
    await store([...DECOYS, 'Billing runs on Postgres']);
    expect((await search('which database did we pick for billing?'))[0]).toBe('Billing runs on Postgres');
  });

  test('reaches the end of the longest text', async () => {
    await store([...DECOYS, LONG]);
    expect(await search('zanzibar')).toEqual([expect.stringContaining('w0x w1x')]);
  });
});

test('a tag finds what carries it', async () => {
  await remember(app, 'Billing runs on Postgres', { tags: ['infra'] });
  await createGraph(app, [thing('Atlas', [], { tags: ['infra'] }), 'Mai']);
  const found = await app.call('recall', { query: 'infra' });
  expect([contentsOf(found), namesOf(found)]).toEqual([['Billing runs on Postgres'], ['Atlas']]);
});

test.each(['recall', 'get_context_pack', 'semantic_search'])('%s says that it is degraded, and why', async (tool) => {
  await remember(app, 'Mai likes tea');
  await createGraph(app, [thing('Mai', ['Likes tea'])]);
  const reply = await app.attempt(tool, { query: 'tea' });
  expect(reply.isError).toBe(false);
  expect(warningCodes(reply.data)).toEqual(
    expect.arrayContaining(['EMBEDDING_UNAVAILABLE', 'DEGRADED_RETRIEVAL_MODE']),
  );
  expect(reply.texts.join()).toMatch(/ikes tea.*DEGRADED_RETRIEVAL_MODE/s);
});
