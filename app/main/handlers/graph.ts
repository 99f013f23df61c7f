import type { graphOperations } from '../../shared/operations/graph.ts';
import type { HandlersOf } from './context.ts';

export const graphHandlers: HandlersOf<typeof graphOperations> = {};
