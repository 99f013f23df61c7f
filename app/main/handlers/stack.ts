import { KeepsakeError } from '../../shared/errors.ts';
import type { stackOperations } from '../../shared/operations/stack.ts';
import type { HandlersOf } from './context.ts';

function unsupported(): never {
  throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', 'This is not supported by this build.');
}

export const stackHandlers: HandlersOf<typeof stackOperations> = {
  'stack.status': unsupported,
  'stack.start': unsupported,
  'stack.stop': unsupported,
  'stack.restart': unsupported,
  'stack.logs': unsupported,
};
