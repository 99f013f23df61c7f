import type { Command } from 'commander';

export function registerTransfer(_program: Command): void {}
