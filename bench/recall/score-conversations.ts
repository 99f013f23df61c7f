import type { Warning } from '../../app/shared/errors.ts';
import { warningCodes, type Tools } from '../../tests/support/tools.ts';
import type { Conversation, Turn } from './conversations.ts';
import { hitAt, recallAt } from './scores.ts';

export const INDEXING_LIMIT_MS = 60 * 60_000;

export interface Answer {
  category: string;
  turnRecall: number;
  sessionHit: number;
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

export async function askQuestions(
  tools: Tools,
  questions: Conversation['questions'],
  ids: Map<Turn, string>,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const { query, category, evidence } of questions) {
    const start = performance.now();
    const { memories, warnings } = await tools.call<Recalled>('recall', { query, limit: 30 });
    const milliseconds = performance.now() - start;
    const found = { ids: memories.map(({ memory_id: id }) => id), sessions: memories.map(({ session }) => session) };
    const wanted = { ids: evidence.map((turn) => ids.get(turn)), sessions: evidence.map(({ session }) => session) };
    const turnRecall = recallAt(10, found.ids, wanted.ids);
    const sessionHit = hitAt(5, found.sessions, wanted.sessions);
    const isDegraded = warningCodes({ warnings }).includes('DEGRADED_RETRIEVAL_MODE');
    answers.push({ category, turnRecall, sessionHit, milliseconds, isDegraded });
  }
  return answers;
}
