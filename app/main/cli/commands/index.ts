import type { Command } from 'commander';
import { registerClients } from './clients.ts';
import { registerMcp } from './mcp.ts';
import { registerUi } from './ui.ts';

/**
 * Every command group, in the order of `--help`. All of them load before `keepsake mcp` answers its handshake, so each
 * imports its work inside its action.
 */
export const COMMAND_GROUPS: ((program: Command) => void)[] = [registerMcp, registerUi, registerClients];
