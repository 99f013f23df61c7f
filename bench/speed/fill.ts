// Fills a home through the product's own rules, but without the protocol and without waiting for the model.
import { writeFileSync } from 'node:fs';
import { configSource } from '../../app/mcp/config/config.ts';
import { toUnitLength } from '../../app/mcp/embeddings/unit-length.ts';
import { graphDocuments } from '../../app/mcp/graph/documents.ts';
import { createEntities } from '../../app/mcp/graph/entities.ts';
import { createRelations } from '../../app/mcp/graph/relations.ts';
import { batchesOf } from '../../app/mcp/lists.ts';
import { createLog } from '../../app/mcp/log.ts';
import { memoryDocuments } from '../../app/mcp/memories/documents.ts';
import { changeMemories } from '../../app/mcp/memories/edit.ts';
import { addMemory } from '../../app/mcp/memories/remember.ts';
import { openKeepsake } from '../../app/mcp/open.ts';
import type { Document } from '../../app/mcp/search/embed-documents.ts';
import type { VectorIndex } from '../../app/mcp/search/vector-index.ts';
import type { Services } from '../../app/mcp/services.ts';
import type { Store, StoreReader } from '../../app/mcp/stores/store.ts';
import { DEFAULT_WORKSPACE } from '../../app/shared/limits.ts';
import type { ScratchHome } from '../../tests/support/home.ts';
import { entity, note, relation, scatter } from './corpus.ts';
import { noteVectors } from './real-vectors.ts';

const BATCH = 1_000;
const caller = { workspace: DEFAULT_WORKSPACE, actor: 'benchmark', connection: 'fill' };

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export async function withServices<T>(home: ScratchHome, work: (services: Services) => Promise<T>): Promise<T> {
  const source = configSource({ ...home.env, LOG_LEVEL: 'silent' });
  const keepsake = openKeepsake(source, createLog(source.launch));
  try {
    return await keepsake.run(async (services) => {
      await Promise.all([services.graphIndexer.close(), services.memoryIndexer.close()]);
      return work(services);
    });
  } finally {
    await keepsake.close();
  }
}

async function indexWith<Tables, Reader extends StoreReader<Tables>>(
  store: Store<Tables, Reader>,
  documentsOf: (reader: Reader, ids: readonly string[]) => Promise<Document[]>,
  target: { index: VectorIndex; model: string; vectorOf: (document: Document, position: number) => Float32Array },
): Promise<void> {
  const epoch = await store.read((reader) => reader.epoch());
  for (let position = 0; ;) {
    const jobs = await store.read((reader) => reader.jobsAfter(position, BATCH));
    if (jobs.length === 0) return;
    const documents = await store.read((reader) =>
      documentsOf(
        reader,
        jobs.map(({ itemId }) => itemId),
      ),
    );
    const put = documents.map((document, at) => ({ ...document, vectors: [target.vectorOf(document, position + at)] }));
    position = jobs.at(-1)?.position ?? position;
    await target.index.apply(target.model, { put, remove: [], progress: { epoch, position } });
  }
}

/**
 * `size` entities, relations and memories. Each memory has its real vector. The graph has six times as many texts,
 * so each of them gets a blend of two memories' vectors instead.
 */
export function fillKeepsake(home: ScratchHome, size: number): Promise<void> {
  return withServices(home, async (services) => {
    for (const batch of batchesOf(range(size), BATCH)) {
      const entities = batch
        .map(entity)
        .map((made) => ({ ...made, observations: made.observations.map((text) => ({ text })) }));
      await createEntities(services, caller, entities);
      await createRelations(services, caller, batch.map(relation));
      await changeMemories(services, caller, async (tx, change) => {
        for (const index of batch) await addMemory(tx, change, { content: note(index) });
      });
    }

    const vectors = await noteVectors(services.embedder, size);
    const byText = new Map(vectors.map((vector, index) => [note(index), vector]));
    const drawn = (position: number, salt: number) => vectors[scatter(position, salt) % size] as Float32Array;
    const { model } = services.embedder;
    await indexWith(services.memories, memoryDocuments, {
      index: services.memoryVectors,
      model,
      vectorOf: ({ text }) => byText.get(text) as Float32Array,
    });
    await indexWith(services.graph, graphDocuments, {
      index: services.graphVectors,
      model,
      vectorOf(_document, position) {
        const other = drawn(position, 21);
        return toUnitLength(drawn(position, 20).map((component, at) => component + 0.3 * (other[at] ?? 0)));
      },
    });
  });
}

export function fillReference(file: string, size: number): void {
  const entities = range(size).map((index) => JSON.stringify({ type: 'entity', ...entity(index) }));
  const relations = range(size).map((index) => JSON.stringify({ type: 'relation', ...relation(index) }));
  writeFileSync(file, [...entities, ...relations].join('\n'));
}
