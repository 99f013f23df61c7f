import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig, configSource } from '../../../app/mcp/config/config.ts';
import { targetOf } from '../../../app/mcp/stores/neo4j/target.ts';
import { makeBackendHome } from '../../support/backend.ts';
import { testHome, testServer } from '../../support/fixtures.ts';
import type { ScratchHome } from '../../support/home.ts';
import { startUi } from '../../support/ui.ts';
import { entity, jsonl, openTransfer, relation } from '../../transfer/support.ts';
import { queryNeo4j } from '../support/neo4j.ts';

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
    expect(await failures()).toEqual([]);
    for (const trial of [
      { target: 'neo4j', settings: neo4j } as const,
      { target: 'postgres', settings: postgres } as const,
    ]) {
      expect(await ui.call('health.test', trial)).toMatchObject({ works: true });
    }
    const refused = await ui.call('health.test', { target: 'neo4j', settings: neo4j, secret: 'not it at all' });
    expect(refused).toEqual({ works: false, detail: expect.stringContaining('password') });

    home.configure({}, { postgresPassword: 'not it at all' });
    expect(await failures()).toMatchObject([{ id: 'memories', detail: expect.stringContaining('password') }]);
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

test.runIf(storage.graph)("Memento's database imports into the embedded store, with its history", async () => {
  const target = targetOf(configOf(await homeOnServers()));
  const version = (name: string, observations: string[], version: number, validTo: number | null) => ({
    ...{
      name,
      version,
      validTo,
      id: name + version,
      entityType: 'person',
      createdAt: 1e12,
      validFrom: version * 0.5e12,
    },
    observations: JSON.stringify(observations),
  });
  const nodes = [
    version('Mai', ['Tea'], 1, 1e12),
    version('Mai', ['Tea', 'Cello'], 2, null),
    version('Bo', [], 1, null),
  ];
  onTestFinished(() => queryNeo4j(target, 'MATCH (n:Entity {forImport: true}) DETACH DELETE n').then(() => {}));
  await queryNeo4j(target, 'UNWIND $nodes AS node CREATE (n:Entity) SET n = node, n.forImport = true', { nodes });
  await queryNeo4j(
    target,
    `MATCH (a:Entity {id: 'Mai2'}), (b:Entity {id: 'Bo1'})
     CREATE (a)-[:RELATES_TO {id: 'r', relationType: 'knows', version: 1.0, validFrom: 1.0e12}]->(b)`,
  );

  const home = testHome();
  const env = { NEO4J_URI: target.uri, NEO4J_USERNAME: target.username, NEO4J_PASSWORD: target.password };
  const memento = { command: 'npx', args: ['@gannonh/memento-mcp'], env };
  mkdirSync(join(home.scratch, '.cursor'));
  writeFileSync(join(home.scratch, '.cursor', 'mcp.json'), JSON.stringify({ mcpServers: { memento } }));
  const ui = await openUi(home);
  const source = { kind: 'server', id: (await ui.call('clients.otherServers', {}))[0]!.id } as const;
  const report = await ui.call('transfer.import', { source });
  expect(report).toMatchObject({ added: { entities: 2, observations: 2, relations: 1 }, notes: [] });
  expect((await ui.call('transfer.import', { source })).connection).toBeNull();
  const { history } = await (await testServer(home)).call('get_entity_history', { entityName: 'Mai' });
  expect(history).toMatchObject([{ observations: ['Tea'] }, { observations: ['Tea', 'Cello'] }]);
});
