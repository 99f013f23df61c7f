import { expect, onTestFinished, test } from 'vitest';
import { makeBackendHome } from '../support/backend.ts';
import { testServer } from '../support/fixtures.ts';
import {
  contentsOf,
  createGraph,
  link,
  observe,
  recalled,
  remember,
  thing,
  times,
  triplesOf,
} from '../support/shapes.ts';
import type { Tools } from '../support/tools.ts';
import { until } from '../support/until.ts';

async function emptyHome() {
  const home = await makeBackendHome();
  onTestFinished(() => home.remove());
  return home;
}

const write = (tools: Tools, text: string, turn: number) =>
  turn % 2 ? remember(tools, text) : observe(tools, 'Mai', text);

async function everything(tools: Tools): Promise<string[]> {
  const memories = (await tools.pages('recall', { limit: 100 })).flatMap(contentsOf);
  const entities = (await tools.pages('open_nodes', { names: ['Mai'] })).flatMap((page) => page.entities);
  return [...memories, ...entities.flatMap(({ observations }) => observations)];
}

test('four processes making 100 parallel writes each, from first launch, lose none and see no error', async () => {
  const home = await emptyHome();
  const servers = await Promise.all(times(4, () => testServer(home)));
  await Promise.all(servers.map((server) => createGraph(server, ['Mai', 'Atlas'], [link('Mai', 'owns', 'Atlas')])));
  const ids = await Promise.all(servers.map((server) => remember(server, 'said by all')));
  const texts = times(400, (turn) => `note ${turn}`);
  await Promise.all(texts.map((text, turn) => write(servers[Math.floor(turn / 100)]!, text, turn)));

  const reader = servers[0]!;
  expect((await everything(reader)).toSorted()).toEqual([...texts, 'said by all'].toSorted());
  expect(new Set(ids).size).toBe(1);
  const graph = await reader.call('read_graph');
  expect(graph.entities).toMatchObject([{ name: 'Mai', version: 201 }, { name: 'Atlas' }]);
  expect(triplesOf(graph)).toEqual(['Mai owns Atlas']);
  await reader.indexed();
  expect(servers.map((server) => server.stderr()).join()).not.toMatch(/locked|busy|deadlock/i);
});

test('kill -9 in the middle of writes, again and again, loses no acknowledged write and leaves no half of one', async () => {
  const home = await emptyHome();
  const survivor = await testServer(home);
  await createGraph(survivor, ['Mai']);
  const acknowledged: string[] = [];
  const errors: string[] = [];
  for (let round = 0; round < 5; round++) {
    const victim = await testServer(home);
    let turns = 0;
    async function writeUntilKilled(lane: number): Promise<void> {
      for (;;) {
        const [turn, text] = [turns++, `round ${round} note ${turns}`];
        if (lane === 0) await createGraph(victim, [thing(`${text} left`, [text]), thing(`${text} right`, [text])]);
        else await write(victim, text, turn).then(() => acknowledged.push(text));
      }
    }
    const lanes = times(6, (lane) => writeUntilKilled(lane).catch((error: Error) => errors.push(error.message)));
    await until('writes are under way', () => turns > 20 + 7 * round || errors.length === 6 * (round + 1));
    await victim.kill();
    await Promise.all(lanes);
    await remember(survivor, `after round ${round}`);
  }
  expect(errors.filter((message) => !/Connection closed|Not connected|EPIPE/.test(message))).toEqual([]);
  await survivor.kill();

  const next = await testServer(home);
  expect(acknowledged.length).toBeGreaterThan(50);
  expect(await everything(next)).toEqual(expect.arrayContaining(acknowledged));
  const halves = (await next.pages('read_graph')).flatMap((page) => page.entities).filter(({ name }) => name !== 'Mai');
  const count = (side: string) =>
    halves.filter(({ name, observations }) => name === `${observations[0]} ${side}`).length;
  expect([count('left'), count('right')]).toEqual([halves.length / 2, halves.length / 2]);
  expect(await recalled(next, { query: 'after', limit: 5 })).toHaveLength(5);
});
