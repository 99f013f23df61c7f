import type { activityOperations } from '../../shared/operations/activity.ts';
import type { HandlersOf } from './context.ts';

export const activityHandlers: HandlersOf<typeof activityOperations> = {};
