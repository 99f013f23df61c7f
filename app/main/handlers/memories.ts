import { forgetMemory } from '../../mcp/memories/forget.ts';
import { termsOf } from '../../mcp/search/terms.ts';
import type { memoryOperations } from '../../shared/operations/memories.ts';
import type { HandlersOf } from './context.ts';

const FIRST_PAGE = { offset: 0, limit: 50 };

export const memoryHandlers: HandlersOf<typeof memoryOperations> = {
  'memories.search': ({ workspace, query }, { keepsake }) =>
    keepsake.run(({ memories }) =>
      memories.read((reader) =>
        reader.list({ workspace, now: Date.now(), statuses: ['active'], terms: termsOf(query) }, FIRST_PAGE),
      ),
    ),

  async 'memories.forget'({ workspace, id }, { keepsake, caller }) {
    return (await keepsake.run((services) => forgetMemory(services, caller(workspace), { id }))).memory;
  },
};
