import { KeepsakeError } from '../../../shared/errors.ts';
import type { Config } from '../../config/config.ts';
import type { Log } from '../../log.ts';
import type { VectorIndex } from '../../search/vector-index.ts';

export function qdrantVectorIndex(_config: Config, _log: Log): VectorIndex {
  throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', 'Qdrant is not supported by this build.');
}
