import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testHome, testServer } from '../../support/fixtures.ts';
import { startUi } from '../../support/ui.ts';
import { hasNeo4j, query, variables } from '../neo4j/shared.ts';

const node = (name: string, observations: string[], version: number, validTo: number | null) => ({
  id: name + version,
  name,
  entityType: 'person',
  observations: JSON.stringify(observations),
  version,
  createdAt: 0.5e12,
  validFrom: version * 0.5e12,
  validTo,
});

const removeNodes = () => query('MATCH (n:Entity) DETACH DELETE n').then(() => {});

test.runIf(hasNeo4j)("a database in Memento's form imports into the embedded store, with its history", async () => {
  await removeNodes();
  onTestFinished(removeNodes);
  const nodes = [node('Mai', ['Tea'], 1, 1e12), node('Mai', ['Tea', 'Cello'], 2, null), node('Bo', [], 1, null)];
  await query('UNWIND $nodes AS node CREATE (n:Entity) SET n = node', { nodes });
  await query(`MATCH (a:Entity {id: 'Mai2'}), (b:Entity {id: 'Bo1'})
               CREATE (a)-[:RELATES_TO {id: 'r', relationType: 'knows', version: 1.0, validFrom: 1.0e12}]->(b)`);

  const home = testHome();
  const memento = { command: 'npx', args: ['@gannonh/memento-mcp'], env: variables };
  mkdirSync(join(home.scratch, '.cursor'));
  writeFileSync(join(home.scratch, '.cursor', 'mcp.json'), JSON.stringify({ mcpServers: { memento } }));
  const ui = await startUi(home);
  onTestFinished(() => ui.stop().then(() => {}));

  const source = { kind: 'server', id: (await ui.call('clients.otherServers', {}))[0]!.id } as const;
  const report = await ui.call('transfer.import', { source });
  expect(report).toMatchObject({ added: { entities: 2, observations: 2, relations: 1 }, notes: [] });
  expect((await ui.call('transfer.import', { source })).connection).toBeNull();
  const { history } = await (await testServer(home)).call('get_entity_history', { entityName: 'Mai' });
  expect(history).toMatchObject([{ observations: ['Tea'] }, { observations: ['Tea', 'Cello'] }]);
});
