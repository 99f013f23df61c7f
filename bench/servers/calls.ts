import type { Args, Data } from '../../tests/support/tools.ts';
import { CALLS, type Call } from '../speed/calls.ts';
import { entityName, question, rareWord } from '../speed/corpus.ts';
import { memoryText } from './fill.ts';

/** No two rounds get the same one. */
const someIndex = (round: number, size: number) => (round * 7_919) % size;

const recall = (label: string, args: (index: number) => Args): Call => ({
  label: `recall, ${label}`,
  tool: 'recall',
  // Naming the kind leaves the graph out.
  args: (round, size) => ({ kinds: ['semantic'], ...args(someIndex(round, size)) }),
  found: (data) => data.memories,
});

const write = (tool: string, args: Call['args'], didWork: (data: Data) => unknown): Call => ({
  label: tool,
  tool,
  args,
  found: (data) => (didWork(data) ? [data] : []),
});

export function memoryCalls(ids: readonly string[]): Call[] {
  const some = (round: number) => ({ memory_id: ids[someIndex(round, ids.length)] });
  return [
    recall('the newest', () => ({})),
    recall('by tag', (index) => ({ tags: [`tag-${index % 20}`] })),
    recall('a rare word', (index) => ({ query: rareWord(index) })),
    recall('a question', (index) => ({ query: question(index) })),
    write(
      'remember',
      (round, size) => ({ content: memoryText(size + round) }),
      (data) => !data.deduplicated,
    ),
    write(
      'remember_facts',
      (round) => ({ ...some(round), facts: [{ subject: entityName(round), predicate: 'costs', object: 'little' }] }),
      (data) => data.facts.length,
    ),
    write(
      'update_memory',
      (round) => ({ ...some(round), expected_version: 1, content: `Edited: ${memoryText(round)}` }),
      (data) => data.version === 2,
    ),
    write('forget_memory', some, (data) => data.status === 'archived'),
  ];
}

export const graphCalls = (): Call[] => [
  ...CALLS.filter(({ tool }) => tool !== 'recall'),
  write(
    'create_relations',
    (round, size) => ({
      relations: [{ from: entityName(someIndex(round, size)), to: entityName(round), relationType: 'follows' }],
    }),
    (data) => data.relations.length,
  ),
];
