import { expect, onTestFinished, test } from 'vitest';
import { loadConfig, configSource } from '../../../app/mcp/config/config.ts';
import { makeBackendHome } from '../../support/backend.ts';
import type { ScratchHome } from '../../support/home.ts';
import { startUi } from '../../support/ui.ts';
import { until } from '../../support/until.ts';
import { entity, jsonl, openTransfer, relation } from '../../transfer/support.ts';

const { storage = {} } = JSON.parse(process.env.KEEPSAKE_TEST_BACKEND ?? '{}').settings ?? {};
const configOf = (home: ScratchHome) => loadConfig(configSource(home.env));

async function homeOnServers() {
  const home = await makeBackendHome();
  onTestFinished(() => home.remove());
  return home;
}

async function openUi(home: ScratchHome) {
  const ui = await startUi(home);
  onTestFinished(() => ui.stop().then(() => {}));
  return ui;
}

test.runIf(storage.graph && storage.memories)(
  'health and trials name a wrong password, and never show it',
  async () => {
    const home = await homeOnServers();
    const { neo4j, postgres } = configOf(home).settings;
    const ui = await openUi(home);
    const failures = async () => (await ui.call('health.check', {})).checks.filter(({ state }) => state === 'failed');
    // A server that has only just started can be slower than a check will wait.
    await until('all is well', async () => (await failures()).length === 0);
    for (const trial of [
      { target: 'neo4j', settings: neo4j } as const,
      { target: 'postgres', settings: postgres } as const,
    ]) {
      expect(await ui.call('health.test', trial)).toMatchObject({ works: true });
    }
    const refused = await ui.call('health.test', { target: 'neo4j', settings: neo4j, secret: 'not it at all' });
    expect(refused).toEqual({ works: false, detail: expect.stringContaining('password') });

    home.configure({}, { postgresPassword: 'not it at all' });
    expect((await failures()).find(({ id }) => id === 'memories')?.detail).toContain('password');
    expect((await ui.call('health.report', {})).text + refused.detail).not.toContain('not it at all');
  },
);

test('an import, its export and a copy of that agree on the servers', async () => {
  const { bringIn, exported, live } = openTransfer(await homeOnServers());
  const content = jsonl(relation('Mai', 'Atlas'), entity('Mai', '喜欢茶'), entity('Atlas'), { content: 'Tea at four' });
  const added = { entities: 2, observations: 1, relations: 1, memories: 1, facts: 0 };
  expect((await bringIn(content)).added).toEqual(added);
  expect((await bringIn(content)).unchanged).toEqual(added);
  expect((await bringIn(await exported('json'), { workspace: 'copy' })).added).toEqual(added);
  const [copy, original] = [await live('copy'), await live('default')];
  expect({ ...copy, entities: new Set(copy.entities) }).toEqual({ ...original, entities: new Set(original.entities) });
});
