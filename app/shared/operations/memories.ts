import { z } from 'zod';
import { DEFAULT_WORKSPACE, LIMITS } from '../limits.ts';
import { memoryRecord } from '../records.ts';
import { read, write } from './operation.ts';

const workspace = z.string().min(1).max(LIMITS.name).default(DEFAULT_WORKSPACE);

export const memoryOperations = {
  /** With no query, the newest. */
  'memories.search': read(z.object({ workspace, query: z.string().max(LIMITS.text) }), z.array(memoryRecord)),
  'memories.forget': write(z.object({ workspace, id: z.string() }), memoryRecord),
};
