import { createBackup } from '../../mcp/backups/create.ts';
import { listBackups } from '../../mcp/backups/kept.ts';
import { KeepsakeError } from '../../shared/errors.ts';
import type { backupOperations } from '../../shared/operations/backups.ts';
import type { HandlersOf } from './context.ts';

function unbuilt(): never {
  throw new KeepsakeError('INTERNAL', 'This is not built yet.');
}

export const backupHandlers: HandlersOf<typeof backupOperations> = {
  'backups.list': async (_input, { keepsake: { source } }) => ({
    folder: source.home.backups,
    backups: await listBackups(source.home),
  }),
  'backups.create': ({ file }, { keepsake, files, progress }) =>
    createBackup(keepsake, { reason: 'manual', file: file && files.pathOf(file), progress }),
  'backups.delete': unbuilt,
  'restore.preview': unbuilt,
  'restore.run': unbuilt,
  'reset.preview': unbuilt,
  'reset.run': unbuilt,
  'purge.preview': unbuilt,
  'purge.run': unbuilt,
  'storage.move': unbuilt,
};
