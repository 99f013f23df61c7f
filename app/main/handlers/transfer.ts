import type { transferOperations } from '../../shared/operations/transfer.ts';
import type { HandlersOf } from './context.ts';

export const transferHandlers: HandlersOf<typeof transferOperations> = {};
