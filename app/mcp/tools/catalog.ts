import type { Launch } from '../config/environment.ts';
import { debugTools } from './definitions/debug.ts';
import { graphHistory } from './definitions/graph-history.ts';
import { graphReads } from './definitions/graph-reads.ts';
import { graphWrites } from './definitions/graph-writes.ts';
import { memoryReads } from './definitions/memory-reads.ts';
import { memoryWrites } from './definitions/memory-writes.ts';
import { declaredSchema, listedSchema, type SchemaNode } from './input/schema.ts';
import type { Tool } from './tool.ts';

const TOOLS = [...memoryReads, ...memoryWrites, ...graphWrites, ...graphReads, ...graphHistory, ...debugTools];

export interface OfferedTool extends Tool {
  declared: SchemaNode;
}

export function toolsFor({ tools, debug }: Pick<Launch, 'tools' | 'debug'>): OfferedTool[] {
  const isOffered = ({ set }: Tool) =>
    set === 'debug' ? debug && tools !== 'memory' : tools === 'all' || tools === set;
  return TOOLS.filter(isOffered).map((tool) => ({ ...tool, declared: declaredSchema(tool.input) }));
}

export const listingOf = ({ name, title, description, declared, effect, accumulates }: OfferedTool) => ({
  name,
  title,
  description,
  inputSchema: listedSchema(declared),
  annotations: {
    readOnlyHint: effect === 'reads',
    destructiveHint: effect === 'changes',
    idempotentHint: !accumulates,
    openWorldHint: false,
  },
});
