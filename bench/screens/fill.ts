import { createEntities } from '../../app/mcp/graph/entities.ts';
import { createRelations } from '../../app/mcp/graph/relations.ts';
import { batchesOf } from '../../app/mcp/lists.ts';
import { changeMemories } from '../../app/mcp/memories/edit.ts';
import { addMemory } from '../../app/mcp/memories/remember.ts';
import type { StoreReader } from '../../app/mcp/stores/store.ts';
import { DEFAULT_WORKSPACE } from '../../app/shared/limits.ts';
import type { ScratchHome } from '../../tests/support/home.ts';
import { entity, note, relation, scatter } from '../speed/corpus.ts';
import { range, withServices } from '../speed/fill.ts';
import { noteVectors } from '../speed/real-vectors.ts';

const BATCH = 1_000;
const caller = { workspace: DEFAULT_WORKSPACE, actor: 'benchmark', connection: 'fill' };

async function allIndexed(reader: StoreReader<unknown>) {
  const last = (await reader.jobsAfter(0, 2 ** 30)).at(-1);
  return { epoch: await reader.epoch(), position: last?.position ?? 0 };
}

/** Memories with their real vectors, and a graph. The graph gets no vectors, since drawing it uses none. */
export const fillScreens = (home: ScratchHome, memories: number, entities: number): Promise<void> =>
  withServices(home, async (services) => {
    const { model } = services.embedder;
    const vectors = await noteVectors(services.embedder, memories);
    for (const batch of batchesOf(range(memories), BATCH)) {
      const put = await changeMemories(services, caller, async (tx, change) => {
        const items = [];
        for (const index of batch) {
          const scope = { project: `project-${scatter(index, 30) % 12}`, tags: [`tag-${scatter(index, 31) % 40}`] };
          const { id, workspace } = (await addMemory(tx, change, { content: note(index), ...scope })).memory;
          items.push({ id, ownerId: id, workspace, vectors: vectors.slice(index, index + 1) });
        }
        return items;
      });
      await services.memoryVectors.apply(model, { put, remove: [] });
    }
    await createEntities(
      services,
      caller,
      range(entities).map((index) => ({ ...entity(index), observations: [] })),
    );
    await createRelations(services, caller, range(entities).map(relation));

    const nothing = { put: [], remove: [] };
    await services.memoryVectors.apply(model, { ...nothing, progress: await services.memories.read(allIndexed) });
    await services.graphVectors.apply(model, { ...nothing, progress: await services.graph.read(allIndexed) });
  });
