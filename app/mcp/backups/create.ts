import { KeepsakeError } from '../../shared/errors.ts';
import type { BackupInfo, BackupReason } from '../../shared/operations/backups.ts';
import type { Keepsake } from '../open.ts';

export interface BackupRequest {
  reason: BackupReason;
  /** Without it, the backup is one of those that Keepsake keeps. */
  file?: string;
  progress?: (label: string, done?: number, total?: number) => void;
}

export async function createBackup(_keepsake: Keepsake, _request: BackupRequest): Promise<BackupInfo> {
  throw new KeepsakeError('INTERNAL', 'This is not built yet.');
}
