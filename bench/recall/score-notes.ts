import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tools } from '../../tests/support/tools.ts';
import { INDEXING_LIMIT_MS, type Recalled } from './score-conversations.ts';
import { hitAt, mean } from './scores.ts';

export const NOTE_LANGUAGES = ['en', 'zh', 'vi'];

interface Notes {
  memories: Record<string, string>;
  entities: unknown[];
  relations: unknown[];
  /** Each question, with the keys of the memories or the names of the entities that answer it. */
  memoryQuestions: Record<string, string[]>;
  entityQuestions: Record<string, string[]>;
  unanswerable: string[];
}

type Search = (query: string) => Promise<(string | undefined)[]>;

async function scoreSearch(questions: Record<string, string[]>, search: Search) {
  const answers = [];
  for (const [query, wanted] of Object.entries(questions)) {
    const found = await search(query);
    answers.push({ query, first: hitAt(1, found, wanted), topThree: hitAt(3, found, wanted) });
  }
  return {
    questions: answers.length,
    first: mean(answers.map(({ first }) => first)),
    topThree: mean(answers.map(({ topThree }) => topThree)),
    missed: answers.filter(({ first }) => !first).map(({ query }) => query),
  };
}

export async function scoreNotes(tools: Tools, language: string) {
  const notes = JSON.parse(readFileSync(join(import.meta.dirname, `../data/notes-${language}.json`), 'utf8')) as Notes;
  const keys = new Map<string, string>();
  for (const [key, content] of Object.entries(notes.memories))
    keys.set((await tools.call<{ memory_id: string }>('remember', { content })).memory_id, key);
  await tools.call('create_entities', { entities: notes.entities });
  await tools.call('create_relations', { relations: notes.relations });
  await tools.indexed(INDEXING_LIMIT_MS);

  const recall = (query: string) => tools.call<Recalled>('recall', { query });
  const memories = await scoreSearch(notes.memoryQuestions, async (query) =>
    (await recall(query)).memories.map(({ memory_id: id }) => keys.get(id)),
  );
  const entities = await scoreSearch(notes.entityQuestions, async (query) =>
    (await tools.call<{ entities: { name: string }[] }>('semantic_search', { query })).entities.map(({ name }) => name),
  );
  const answered: string[] = [];
  for (const query of notes.unanswerable) {
    const found = await recall(query);
    if (found.memories.length + found.entities.length > 0) answered.push(query);
  }
  return { language, memories, entities, unanswerable: { questions: notes.unanswerable.length, answered } };
}
