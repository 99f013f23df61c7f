import type { Command } from 'commander';
import type { ConfigSource } from '../../mcp/config/config.ts';

/** The configuration that a command runs with, `--from-env` included. */
export async function sourceOf(command: Command): Promise<ConfigSource> {
  const { configSource } = await import('../../mcp/config/config.ts');
  const { fromEnv } = command.optsWithGlobals<{ fromEnv?: boolean | string }>();
  return configSource(process.env, fromEnv === '' ? true : fromEnv);
}
