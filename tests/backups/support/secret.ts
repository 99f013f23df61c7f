import { expect } from 'vitest';
import { createGraph, link, namesOf, recalled, remember, stateFact, thing, triplesOf } from '../../support/shapes.ts';
import type { Tools } from '../../support/tools.ts';

/** Parts of the word, since an index stems it and stores only the end of a term that starts like the one before. */
export const TRACES = /quetzal|zalbur/i;

/** Puts the word Quetzalbury in every kind of field, live and past. Gives the id of the memory that holds it now. */
export async function plantSecret(tools: Tools): Promise<string> {
  const memory_id = await remember(tools, 'The key is in Quetzalbury today', {
    project: 'quetzalbury-move',
    session: 'About Quetzalbury',
    source: 'quetzalbury.md',
    tags: ['Quetzalbury', 'keys', 'near quetzalbury'],
    metadata: { Quetzalbury: 1, QUETZALBURY: 2, deep: [{ town: 'in "Quetzalbury"' }] },
  });
  await stateFact(tools, memory_id, 'key', 'is in', 'Quetzalbury');
  await stateFact(tools, memory_id, 'Quetzalbury key', 'opens', 'the shed');
  const moved = await remember(tools, "Quetzalbury's archive");
  await tools.call('update_memory', { memory_id: moved, expected_version: 1, content: 'The archive' });
  await tools.call('forget_memory', { memory_id: moved, reason: 'We left QUETZALBURY' });
  await remember(tools.inWorkspace('quetzalbury team'), 'A note of the team');
  await createGraph(
    tools,
    [
      thing('Quetzalbury', ['A town', 'Quetzalbury']),
      thing('QUETZALBURY', ['A band'], { entityType: 'Quetzalbury band' }),
      thing('Mai of Quetzalbury', ['Was born in quetzalbury', 'Plays cello']),
      'Atlas',
    ],
    [link('Atlas', 'left Quetzalbury', 'Atlas'), link('Atlas', 'left QUETZALBURY', 'Atlas')],
  );
  await tools.call('merge_entities', { from: ['Mai of Quetzalbury'], into: 'Mai' });
  await tools.call('recall', { query: 'where is quetzalbury' });
  return memory_id;
}

/** The word is gone, and all around it is in order and can be found. */
export async function expectTextPurged(tools: Tools): Promise<void> {
  await tools.indexed();
  expect((await tools.call('recall', { query: 'key today', tags: ['keys'] })).memories).toMatchObject([
    {
      content: 'The key is in ███ today',
      project: '███-move',
      tags: ['keys', 'near ███'],
      metadata: { '███': expect.any(Number), '███ (2)': expect.any(Number), deep: [{ town: 'in "███"' }] },
    },
  ]);
  expect((await tools.call('get_context_pack', { query: 'key today' })).facts).toMatchObject([{ subject: '███ key' }]);
  expect(await recalled(tools.inWorkspace('███ team'))).toEqual(['A note of the team']);
  const graph = await tools.call('read_graph');
  expect(namesOf(graph).sort()).toEqual(['Atlas', 'Mai', '███', '███ (2)']);
  expect(graph.entities.flatMap(({ observations }: any) => observations).sort()).toEqual([
    'A band',
    'A town',
    'Plays cello',
    'Was born in ███',
  ]);
  expect(triplesOf(graph)).toEqual(['Atlas left ███ (2) Atlas', 'Atlas left ███ Atlas']);
  expect(namesOf(await tools.call('search_nodes', { query: 'uetzalb' }))).toEqual([]);
  const byMeaning = await tools.call('semantic_search', { query: 'Mai was born in', hybrid_search: false, limit: 1 });
  expect(namesOf(byMeaning)).toEqual(['Mai']);
}
