// Fills the stores through their ports, with the rows that the tools would have written.
import { graphDocuments } from '../../app/mcp/graph/documents.ts';
import { batchesOf } from '../../app/mcp/lists.ts';
import { memoryDocuments } from '../../app/mcp/memories/documents.ts';
import { embedDocuments, type Document } from '../../app/mcp/search/embed-documents.ts';
import type { Indexer } from '../../app/mcp/search/indexer.ts';
import type { Services } from '../../app/mcp/services.ts';
import type { Store, StoreReader } from '../../app/mcp/stores/store.ts';
import { DEFAULT_WORKSPACE as workspace } from '../../app/shared/limits.ts';
import type { Entity } from '../../app/shared/records.ts';
import * as make from '../../tests/contract/records.ts';
import { COMMON_WORD, entityName, note, rareWord, scatter } from '../speed/corpus.ts';
import { range } from '../speed/fill.ts';

const BATCH = 1_000;

export const memoryText = (index: number): string => `${note(index)}, ticket ${rareWord(index)}`;

const audited = (action: string, rows: { id: string }[]) =>
  rows.map(({ id }) => make.auditEntry({ workspace, action, targetId: id }));

/** Gives the jobs written so far their vectors, as the indexer would, but all at once. */
async function catchUp<Tables, Reader extends StoreReader<Tables>>(
  store: Store<Tables, Reader>,
  documentsOf: (reader: Reader, ids: readonly string[]) => Promise<Document[]>,
  { vectors, embedder }: Indexer,
): Promise<void> {
  const from = (await vectors.progress(embedder.model))?.position ?? 0;
  const { documents, ...progress } = await store.read(async (reader) => {
    const jobs = await reader.jobsAfter(from, 10 * BATCH);
    const ids = jobs.map(({ itemId }) => itemId);
    const position = jobs.at(-1)?.position ?? from;
    return { epoch: await reader.epoch(), position, documents: await documentsOf(reader, ids) };
  });
  const put = await embedDocuments(embedder, documents, new AbortController().signal);
  await vectors.apply(embedder.model, { put, remove: [], progress });
}

/** Each entity has one observation and one relation. */
export async function fillGraph({ graph, graphIndexer }: Services, size: number): Promise<void> {
  const all = range(size).map((index) => make.entity(entityName(index), { workspace }));
  const at = (index: number) => all[index] as Entity;
  for (const batch of batchesOf(range(size), BATCH)) {
    const entities = batch.map(at);
    const observations = batch.map((index) => make.observation(at(index), `Is ${COMMON_WORD}: ${memoryText(index)}`));
    await graph.write(async (tx) => {
      await tx.put('entities', entities);
      await tx.put('observations', observations);
      await tx.put(
        'relations',
        batch.map((index) => make.relation(at(index), at(scatter(index, 11) % (index + 1)))),
      );
      await tx.put('audit', audited('entity.create', entities));
      await tx.enqueue(workspace, make.idsOf([...entities, ...observations]));
    });
    await catchUp(graph, graphDocuments, graphIndexer);
  }
}

/** Each memory has one fact. Returns their ids. */
export async function fillMemories({ memories, memoryIndexer }: Services, size: number): Promise<string[]> {
  const all = range(size).map((index) =>
    make.memory(memoryText(index), { workspace, createdAt: index, tags: [`tag-${index % 20}`] }),
  );
  for (const batch of batchesOf(all, BATCH)) {
    await memories.write(async (tx) => {
      await tx.put('memories', batch);
      await tx.put(
        'facts',
        batch.map((memory) => make.fact(memory, [entityName(memory.createdAt), 'is', 'known'])),
      );
      await tx.put('audit', audited('memory.create', batch));
      await tx.enqueue(workspace, make.idsOf(batch));
    });
    await catchUp(memories, memoryDocuments, memoryIndexer);
  }
  return make.idsOf(all);
}
