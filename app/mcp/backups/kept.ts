import { KeepsakeError } from '../../shared/errors.ts';
import type { BackupInfo } from '../../shared/operations/backups.ts';
import type { Home } from '../config/home.ts';

/** Newest first. */
export async function listBackups(_home: Home): Promise<BackupInfo[]> {
  throw new KeepsakeError('INTERNAL', 'This is not built yet.');
}
