import { undoConnection } from '../../mcp/undo/index.ts';
import type { activityOperations } from '../../shared/operations/activity.ts';
import { edit } from '../backend/edit.ts';
import { activityFeed, listConnections } from '../backend/views/activity.ts';
import { excerptOf } from '../backend/views/summary.ts';
import { takeBackMarks } from '../review/marks.ts';
import type { HandlersOf } from './context.ts';

export const activityHandlers: HandlersOf<typeof activityOperations> = {
  'activity.connections': ({ workspace }, { keepsake }) =>
    keepsake.run((services) => listConnections(services, workspace)),

  'activity.feed': (request, { keepsake }) => keepsake.run((services) => activityFeed(services, request)),

  'activity.undo': (input, context) =>
    edit(context, input, async (services, caller, { connection, marks }) => {
      if (marks.length > 0) await takeBackMarks(services, caller, marks);
      const { undone, kept } = await undoConnection(services, caller, connection);
      return { undone, notes: kept.map(({ label, reason }) => `Kept “${excerptOf(label)}”. ${reason}`) };
    }),
};
