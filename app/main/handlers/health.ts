import type { healthOperations } from '../../shared/operations/health.ts';
import type { HandlersOf } from './context.ts';

export const healthHandlers: HandlersOf<typeof healthOperations> = {};
