import type { settingsOperations } from '../../shared/operations/settings.ts';
import type { HandlersOf } from './context.ts';

export const settingsHandlers: HandlersOf<typeof settingsOperations> = {};
