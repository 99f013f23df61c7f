import type { Memory } from '../../shared/records.ts';
import type { Caller, Services, Warned } from '../services.ts';
import { skipped } from '../warnings.ts';
import { changeMemories, requireMemory, reviseMemory } from './edit.ts';

export const FORGET_MODES = ['archive', 'delete', 'expire'] as const;
export type ForgetMode = (typeof FORGET_MODES)[number];

const STATUS_AFTER = { archive: 'archived', delete: 'deleted', expire: 'expired' } as const;

export interface ForgetInput {
  id: string;
  mode?: ForgetMode;
  reason?: string;
}

/** Takes a memory out of every result. Its history stays, so the person can bring it back. */
export function forgetMemory(
  services: Services,
  caller: Caller,
  { id, mode = 'archive', reason }: ForgetInput,
): Promise<Warned<{ memory: Memory }>> {
  return changeMemories(services, caller, async (tx, change) => {
    const latest = await requireMemory(tx, caller.workspace, id);
    const status = STATUS_AFTER[mode];
    if (latest.status === status) return { memory: latest, warnings: skipped(`Already ${status}`, [id]) };
    return { memory: reviseMemory(change, latest, { status }, `memory.${mode}`, reason), warnings: [] };
  });
}
