import { KeepsakeError } from '../../../shared/errors.ts';
import type { Config } from '../../config/config.ts';
import type { Log } from '../../log.ts';
import type { VectorIndex } from '../../search/vector-index.ts';
import type { GraphStore } from '../../graph/graph-store.ts';

export function openNeo4j(_config: Config, _log: Log): { graph: GraphStore; graphVectors: VectorIndex } {
  throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', 'Neo4j is not supported by this build.');
}
