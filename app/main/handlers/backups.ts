import type { backupOperations } from '../../shared/operations/backups.ts';
import type { HandlersOf } from './context.ts';

export const backupHandlers: HandlersOf<typeof backupOperations> = {};
