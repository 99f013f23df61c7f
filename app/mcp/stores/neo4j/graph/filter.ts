import type { EntityFilter } from '../../../graph/graph-store.ts';
import type { Parameters } from '../connection.ts';
import { ENTITY, KEY, PAST_ENTITY, seek } from './shapes.ts';

export interface Condition {
  cypher: string;
  parameters: Parameters;
}

/** The filter as a condition on an entity, given either its live node or an expression for its id. */
export function passing(entity: { node: string } | { id: string }, filter: EntityFilter = {}): Condition {
  const { types = [], labels = [], since, until } = filter;
  const id = 'node' in entity ? `${entity.node}.id` : entity.id;
  const whileLive = (test: (node: string) => string) =>
    'node' in entity
      ? test(entity.node)
      : `EXISTS { ${seek(ENTITY, 'live', 'id', `live.id = ${id} AND ${test('live')}`)} }`;

  const conditions: string[] = [];
  if (types.length > 0) conditions.push(whileLive((node) => `${node}.typeKey IN $types`));
  if (labels.length > 0) {
    const onObservation = `EXISTS { ${seek(KEY, 'k', 'key', `k.key = ${id} + label`)} }`;
    conditions.push(whileLive((node) => `all(label IN $labels WHERE label IN ${node}.labelKeys OR ${onObservation})`));
  }
  if (since !== undefined || until !== undefined) {
    const began = (node: string) => `$since <= ${node}.validFrom <= $until`;
    const earlier = seek(PAST_ENTITY, 'past', 'id, validFrom', `past.id = ${id} AND ${began('past')}`);
    conditions.push(`(${whileLive(began)} OR EXISTS { ${earlier} })`);
  }
  return {
    cypher: conditions.join(' AND ') || 'true',
    parameters: { types, labels, since: since ?? Number.MIN_SAFE_INTEGER, until: until ?? Number.MAX_SAFE_INTEGER },
  };
}
