import type { Operations } from '../shared/operations/index.ts';
import { clientHandlers } from './handlers/clients.ts';
import type { HandlersOf } from './handlers/context.ts';
import { hostHandlers } from './handlers/host.ts';
import { memoryHandlers } from './handlers/memories.ts';

export const handlers: HandlersOf<Operations> = { ...clientHandlers, ...hostHandlers, ...memoryHandlers };
