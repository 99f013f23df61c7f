import type { Command } from 'commander';

export function registerDatabases(_program: Command): void {}
