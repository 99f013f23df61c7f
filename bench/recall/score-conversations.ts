import type { Warning } from '../../app/shared/errors.ts';
import { warningCodes, type Tools } from '../../tests/support/tools.ts';
import type { Conversation, Turn } from './conversations.ts';
import { hitAt, recallAt } from './scores.ts';

export const INDEXING_LIMIT_MS = 60 * 60_000;
export const LIMIT = 30;

export interface Score {
  turnRecall: number;
  sessionHit: number;
}

export interface Answer extends Score {
  category: string;
  milliseconds: number;
  isDegraded: boolean;
}

export interface Recalled {
  memories: { memory_id: string; session?: string }[];
  entities: unknown[];
  warnings: Warning[];
}

/** Returns each turn's memory id. Identical turns of one session are one memory. */
export async function rememberTurns(tools: Tools, turns: readonly Turn[]): Promise<Map<Turn, string>> {
  const ids = new Map<Turn, string>();
  for (const turn of turns) {
    const { content, session, occurredAt } = turn;
    const memory = { content, kind: 'episodic', session, occurred_at: occurredAt };
    ids.set(turn, (await tools.call<{ memory_id: string }>('remember', memory)).memory_id);
  }
  await tools.indexed(INDEXING_LIMIT_MS);
  return ids;
}

export function scoreOf(
  found: { id: string; session: string | null }[],
  evidence: Turn[],
  ids: Map<Turn, string>,
): Score {
  const got = { ids: found.map(({ id }) => id), sessions: found.map(({ session }) => session) };
  const wanted = { ids: evidence.map((turn) => ids.get(turn)), sessions: evidence.map(({ session }) => session) };
  return { turnRecall: recallAt(10, got.ids, wanted.ids), sessionHit: hitAt(5, got.sessions, wanted.sessions) };
}

export async function askQuestions(
  tools: Tools,
  questions: Conversation['questions'],
  ids: Map<Turn, string>,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const { query, category, evidence } of questions) {
    const start = performance.now();
    const { memories, warnings } = await tools.call<Recalled>('recall', { query, limit: LIMIT });
    const milliseconds = performance.now() - start;
    const found = memories.map(({ memory_id: id, session = null }) => ({ id, session }));
    const isDegraded = warningCodes({ warnings }).includes('DEGRADED_RETRIEVAL_MODE');
    answers.push({ category, ...scoreOf(found, evidence, ids), milliseconds, isDegraded });
  }
  return answers;
}
