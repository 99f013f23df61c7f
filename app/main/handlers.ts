import type { Operations } from '../shared/operations/index.ts';
import type { HandlersOf } from './handlers/context.ts';
import { activityHandlers } from './handlers/activity.ts';
import { backupHandlers } from './handlers/backups.ts';
import { clientHandlers } from './handlers/clients.ts';
import { graphHandlers } from './handlers/graph.ts';
import { healthHandlers } from './handlers/health.ts';
import { hostHandlers } from './handlers/host.ts';
import { memoryHandlers } from './handlers/memories.ts';
import { reviewHandlers } from './handlers/review.ts';
import { settingsHandlers } from './handlers/settings.ts';
import { stackHandlers } from './handlers/stack.ts';
import { transferHandlers } from './handlers/transfer.ts';

export const handlers: HandlersOf<Operations> = {
  ...activityHandlers,
  ...backupHandlers,
  ...clientHandlers,
  ...graphHandlers,
  ...healthHandlers,
  ...hostHandlers,
  ...memoryHandlers,
  ...reviewHandlers,
  ...settingsHandlers,
  ...stackHandlers,
  ...transferHandlers,
};
