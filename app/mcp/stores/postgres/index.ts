import { KeepsakeError } from '../../../shared/errors.ts';
import type { Config } from '../../config/config.ts';
import type { Log } from '../../log.ts';
import type { MemoryStore } from '../../memories/memory-store.ts';

export function postgresMemoryStore(_config: Config, _log: Log): MemoryStore {
  throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', 'Postgres is not supported by this build.');
}
