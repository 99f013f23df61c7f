import { expect } from 'vitest';
import { testServer } from '../../support/fixtures.ts';
import type { ScratchHome } from '../../support/home.ts';
import type { Server } from '../../support/server.ts';
import { createGraph, link, recalled, remember, stateFact, thing } from '../../support/shapes.ts';
import type { Tools } from '../../support/tools.ts';

/** An updated memory with a fact, an archived one, and two related entities. */
export async function tellStory(tools: Tools) {
  const billing = await remember(tools, 'Billing runs on MySQL', { tags: ['infra'] });
  await tools.call('update_memory', { memory_id: billing, expected_version: 1, content: 'Billing runs on Postgres' });
  await stateFact(tools, billing, 'billing', 'runs on', 'Postgres');
  const archived = await remember(tools, 'The office is on the third floor');
  await tools.call('forget_memory', { memory_id: archived, reason: 'We moved' });
  await createGraph(
    tools,
    [thing('Mai', ['Plays cello']), thing('Atlas', ['A project'])],
    [link('Mai', 'owns', 'Atlas')],
  );
  return { billing, archived };
}

export async function serverWithStory(home: ScratchHome): Promise<Server & { billing: string; archived: string }> {
  const server = await testServer(home);
  return { ...server, ...(await tellStory(server)) };
}

/** Remembers without pause for as long as `work` runs, and gives what was acknowledged. */
export async function writingDuring(tools: Tools, work: () => Promise<unknown>): Promise<string[]> {
  const acknowledged: string[] = [];
  let isOver = false;
  const finished = work().finally(() => (isOver = true));
  finished.catch(() => undefined);
  for (let number = 0; !isOver; number++) {
    const content = `Written meanwhile ${number}`;
    const { isError, data } = await tools.attempt('remember', { content });
    if (isError) expect(data.error.message).toMatch(/restoring or moving/);
    else acknowledged.push(content);
  }
  await finished;
  return acknowledged;
}

/** The first call after a crash starts the recovery, and on a slow machine may be told to try again. */
export async function expectServing(tools: Tools): Promise<void> {
  const isAnswered = async (tool: string, args: Record<string, unknown>) => !(await tools.attempt(tool, args)).isError;
  const patience = { timeout: 60_000, interval: 10 };
  await expect.poll(() => isAnswered('remember', { content: 'After the crash' }), patience).toBe(true);
  await expect.poll(() => isAnswered('create_entities', { entities: [thing('After')] }), patience).toBe(true);
  expect(await recalled(tools)).toContain('After the crash');
}
