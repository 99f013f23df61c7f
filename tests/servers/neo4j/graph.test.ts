import { describe, expect, onTestFinished, test } from 'vitest';
import { toBatches } from '../../contract/harness.ts';
import { batchesOf, openHomeStores } from '../../support/backend.ts';
import { testHome, testServer } from '../../support/fixtures.ts';
import { forgetKeepsake, hasNeo4j, onNeo4j, query, target } from './shared.ts';
import { costs, graphOf, workload } from './workload.ts';

const person = (name: string, ...observations: string[]) => ({ name, entityType: 'person', observations });

describe.skipIf(!hasNeo4j)('the graph in Neo4j', () => {
  async function emptyServer() {
    await forgetKeepsake();
    return testServer(testHome(onNeo4j));
  }

  test('has a node for each live entity and observation, and an edge for each live relation', async () => {
    const server = await emptyServer();
    const knows = (to: string) => ({ from: 'Mai', to, relationType: 'knows' });
    await server.call('create_entities', {
      entities: [person('Mai', 'Drinks tea'), person('Lin'), person('Gone', 'Left')],
    });
    await server.call('create_relations', { relations: [knows('Lin'), knows('Gone')] });
    await server.call('add_observations', { observations: [{ entityName: 'Mai', contents: ['Works with Lin'] }] });
    await server.call('delete_entities', { entityNames: ['Gone'] });
    const drawn = await query(`
      MATCH (e:KeepsakeEntity) OPTIONAL MATCH (e)-[r]->(x)
      RETURN [e.name, coalesce(r.relationType, type(r)), coalesce(x.name, x.text)] AS line ORDER BY line`);
    expect(drawn.map(({ line }) => line)).toEqual([
      ['Lin', null, null],
      ['Mai', 'KEEPSAKE_OBSERVATION', 'Drinks tea'],
      ['Mai', 'KEEPSAKE_OBSERVATION', 'Works with Lin'],
      ['Mai', 'knows', 'Lin'],
    ]);
  });

  test('is refused once a newer Keepsake has migrated it, by a running server and by a new one', async () => {
    const running = await emptyServer();
    onTestFinished(async () => expect(await forgetKeepsake()).toEqual([]));
    await running.call('create_entities', { entities: [person('Mai')] });
    await query('MATCH (s:KeepsakeState) SET s.format = s.format + 1');
    const refusal = { code: 'DEPENDENCY_UNAVAILABLE', message: expect.stringContaining('newer Keepsake') };
    for (const server of [running, await testServer(testHome(onNeo4j))]) {
      expect(await server.failure('create_entities', { entities: [person('Lin')] })).toEqual(refusal);
      expect(await server.failure('read_graph')).toEqual(refusal);
    }
    expect(await query('MATCH (e:KeepsakeEntity) RETURN e.name AS name')).toEqual([{ name: 'Mai' }]);
  });

  test('survives the loss of its state node, and sets itself up again when emptied', async () => {
    const server = await emptyServer();
    await server.call('create_entities', { entities: [person('Mai')] });
    await query('MATCH (s:KeepsakeState) DELETE s');
    expect((await server.json('read_graph')).entities).toMatchObject([person('Mai')]);
    await forgetKeepsake();
    await server.call('create_entities', { entities: [person('Lin')] });
    expect((await server.json('read_graph')).entities).toMatchObject([person('Lin')]);
  });

  test('does the same work for a write or a look-up when it and its hub are twenty times the size', async () => {
    const stores = await openHomeStores(testHome(onNeo4j));
    onTestFinished(() => stores.close());
    async function costsAt(size: number) {
      const graph = graphOf(size);
      await stores.graph.replaceAll(batchesOf(toBatches(graph.rows)));
      return costs(target, workload(graph));
    }
    // Plans are kept for good, so the ones to judge are those made while there was nothing to find.
    await stores.graph.replaceAll(batchesOf([]));
    await costs(target, workload(graphOf(1)));
    const [small, large] = [await costsAt(30), await costsAt(600)];
    expect(Math.min(...Object.values(small))).toBeGreaterThan(0);
    expect(Object.entries(large).filter(([name, hits]) => hits > 1.5 * small[name]!)).toEqual([]);
  });
});
