import { KeepsakeError } from '../../shared/errors.ts';
import type { healthOperations } from '../../shared/operations/health.ts';
import type { HandlersOf } from './context.ts';

function unsupported(): never {
  throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', 'This is not supported by this build.');
}

export const healthHandlers: HandlersOf<typeof healthOperations> = {
  'health.check': unsupported,
  'health.repair': unsupported,
  'health.model': unsupported,
  'health.logs': unsupported,
  'health.report': unsupported,
  'health.test': unsupported,
};
