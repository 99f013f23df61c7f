import type { Memory } from '../../shared/records.ts';
import { unique } from '../lists.ts';
import { dateOf, searchTextOf } from '../memories/keys.ts';
import type { MemoryFilter } from '../memories/memory-store.ts';
import { fuse } from '../search/ranking/fusion.ts';
import { bestOwners, findKeywords, sum, termScores } from '../search/ranking/keywords.ts';
import { queryTerms } from '../search/ranking/query-terms.ts';
import type { HitCheck, SemanticQuery } from '../search/semantic.ts';
import type { Services } from '../services.ts';

const SEMANTIC_WEIGHT = 0.5;

export interface RankedMemory {
  memory: Memory;
  /** From 0 to 1. */
  score: number;
}

/** The memories that bear on a question, best first. `depth` is how many each signal may put forward. */
export async function rankMemories(
  services: Services,
  query: SemanticQuery,
  filter: MemoryFilter,
  depth: number,
): Promise<{ ranked: RankedMemory[]; belowFloor: number }> {
  const { memories, memoryIndexer, embedder } = services;
  const size = await memories.read((reader) => reader.size(filter.workspace));
  if (size === 0) return { ranked: [], belowFloor: 0 };

  const check: HitCheck = {
    async keep(hits) {
      const ids = hits.map(({ id }) => id);
      const live = new Set((await memories.read((reader) => reader.matching(ids, filter))).map(({ id }) => id));
      return hits.filter(({ id }) => live.has(id));
    },
    owners: (limit) => memories.read((reader) => reader.ids(filter, limit)),
  };
  const [near, matches] = await Promise.all([
    query.nearest(memoryIndexer, check, depth, embedder.unrelatedBelow),
    memories.read((reader) =>
      findKeywords(queryTerms(query.text), {
        size,
        postings: (groups, limit) => reader.postings(groups, filter, limit),
      }),
    ),
  ]);
  const byKeyword = bestOwners(matches, (id) => id, depth);
  const byMeaning = near.filter(({ cosine }) => cosine >= embedder.unrelatedBelow).map(({ id }) => id);
  const hits = [...near, ...(await query.among(memoryIndexer, byKeyword))];
  const cosines = new Map(hits.map(({ id, cosine }) => [id, cosine]));

  const ids = unique([...byKeyword, ...byMeaning]);
  const candidates = await memories.read((reader) => reader.matching(ids, filter));
  const keywords = termScores(matches.terms, candidates.map(searchTextOf)).map(sum);
  const scores = fuse(
    candidates.map(({ id }, at) => ({ keyword: keywords[at] ?? 0, cosine: cosines.get(id) })),
    SEMANTIC_WEIGHT,
  );
  const ranked = candidates
    .map((memory, at) => ({ memory, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score || dateOf(b.memory) - dateOf(a.memory) || (a.memory.id < b.memory.id ? 1 : -1));
  return { ranked, belowFloor: near.filter(({ id }) => !ids.includes(id)).length };
}
