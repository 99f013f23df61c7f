import type { Command } from 'commander';
import { sourceOf } from '../source.ts';

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description('run the memory server on stdin and stdout, as clients do')
    .action(async (_options, command: Command) => {
      const { serveMcp } = await import('../../../mcp/stdio.ts');
      await serveMcp(await sourceOf(command));
    });
}
