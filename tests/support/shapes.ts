// Short ways to write tool arguments and to read results.
import type { Args, Data, Tools } from './tools.ts';

export const DAY = 86_400_000;

export const iso = (time: number): string => new Date(time).toISOString();

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const thing = (name: string, observations: string[] = [], more: Args = {}) => ({
  name,
  entityType: 'thing',
  observations,
  ...more,
});

export const link = (from: string, relationType: string, to: string, more: Args = {}) => ({
  from,
  to,
  relationType,
  ...more,
});

export const contentsOf = (data: Data): string[] => data.memories.map(({ content }: Data) => content);

export const namesOf = (data: Data): string[] => data.entities.map(({ name }: Data) => name);

/** Sorted, as "from type to". */
export const triplesOf = (data: Data): string[] =>
  data.relations.map(({ from, relationType, to }: Data) => `${from} ${relationType} ${to}`).sort();

export const remember = async (tools: Tools, content: string, more: Args = {}): Promise<string> =>
  (await tools.call('remember', { content, ...more })).memory_id;

export const recalled = async (tools: Tools, args: Args = {}): Promise<string[]> =>
  contentsOf(await tools.call('recall', args));

export async function createGraph(tools: Tools, entities: (string | Args)[], relations: Args[] = []): Promise<void> {
  await tools.call('create_entities', {
    entities: entities.map((one) => (typeof one === 'string' ? thing(one) : one)),
  });
  if (relations.length > 0) await tools.call('create_relations', { relations });
}

export const observe = (tools: Tools, entityName: string, ...contents: string[]): Promise<Data> =>
  tools.call('add_observations', { observations: [{ entityName, contents }] });

export const stateFact = (
  tools: Tools,
  memory_id: string,
  subject: string,
  predicate: string,
  object: string,
): Promise<Data> => tools.call('remember_facts', { memory_id, facts: [{ subject, predicate, object }] });
