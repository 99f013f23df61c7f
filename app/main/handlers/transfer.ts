import { KeepsakeError } from '../../shared/errors.ts';
import type { transferOperations } from '../../shared/operations/transfer.ts';
import type { HandlersOf } from './context.ts';

function unsupported(): never {
  throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', 'This is not supported by this build.');
}

export const transferHandlers: HandlersOf<typeof transferOperations> = {
  'transfer.preview': unsupported,
  'transfer.import': unsupported,
  'transfer.export': unsupported,
};
