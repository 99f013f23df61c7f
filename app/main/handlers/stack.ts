import type { stackOperations } from '../../shared/operations/stack.ts';
import type { HandlersOf } from './context.ts';

export const stackHandlers: HandlersOf<typeof stackOperations> = {};
