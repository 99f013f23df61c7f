import type { Args, Data } from '../../tests/support/tools.ts';
import { COMMON_WORD, entity, entityName, question, rareWord, scatter } from './corpus.ts';

export interface Call {
  label: string;
  tool: string;
  args(round: number, size: number): Args;
  /** Guards against timing a call that did nothing. */
  found(data: Data): unknown[];
  /** The reference server cannot make the same call, so this call of its stands in the comparison. */
  against?: string;
}

const someIndex = (round: number, size: number) => scatter(round, 30) % size;
const RARE_SEARCH = 'search_nodes, a rare word';

export const CALLS: Call[] = [
  {
    label: 'open_nodes',
    tool: 'open_nodes',
    args: (round, size) => ({ names: [entityName(someIndex(round, size))] }),
    found: (data) => data.entities,
  },
  {
    label: RARE_SEARCH,
    tool: 'search_nodes',
    args: (round, size) => ({ query: rareWord(someIndex(round, size)) }),
    found: (data) => data.entities,
  },
  {
    label: 'search_nodes, a word in all',
    tool: 'search_nodes',
    args: () => ({ query: COMMON_WORD }),
    found: (data) => data.entities,
    // The peer would answer with the whole graph, which is more than the SDK's client takes.
    against: RARE_SEARCH,
  },
  {
    label: 'semantic_search',
    tool: 'semantic_search',
    args: (round, size) => ({ query: question(someIndex(round, size)) }),
    found: (data) => data.entities,
    against: RARE_SEARCH,
  },
  {
    label: 'recall, with the graph too',
    tool: 'recall',
    args: (round, size) => ({ query: question(someIndex(round, size)) }),
    found: (data) => data.memories,
    against: RARE_SEARCH,
  },
  {
    label: 'recall, memories alone',
    tool: 'recall',
    args: (round, size) => ({ query: question(someIndex(round, size)), kinds: ['semantic'] }),
    found: (data) => data.memories,
    against: RARE_SEARCH,
  },
  {
    label: 'create_entities',
    tool: 'create_entities',
    args: (round, size) => ({ entities: [entity(size + round)] }),
    found: (data) => data.entities,
  },
  {
    label: 'add_observations',
    tool: 'add_observations',
    args: (round, size) => ({
      observations: [
        { entityName: entityName(someIndex(round, size)), contents: [`Was looked at again in round ${round}`] },
      ],
    }),
    found: (data) => data.results[0]?.addedObservations ?? [],
  },
];
