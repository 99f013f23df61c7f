import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Home } from '../../mcp/config/home.ts';
import type { Machine } from './catalog.ts';
import type { ServerCommand } from './entry.ts';

/** This copy of Keepsake, on this computer. */
export interface Installation {
  machine: Machine;
  home: Home;
  /** The running program: Node, or the app's main executable. */
  executable: string;
  isElectron: boolean;
  /** The built `keepsake.js`. */
  script: string;
  /** The dotenv file that this process was given, which clients must then be given too. */
  envFile?: string;
}

export function thisInstallation(home: Home, envFile?: string): Installation {
  return {
    machine: { platform: process.platform, userHome: homedir(), env: process.env },
    home,
    executable: process.execPath,
    isElectron: 'electron' in process.versions,
    script: join(import.meta.dirname, 'keepsake.js'),
    envFile: envFile && resolve(envFile),
  };
}

/** Absolute throughout: clients start it from any folder, often with no PATH. */
export function serverCommandOf({
  machine,
  home,
  executable,
  isElectron,
  script,
  envFile,
}: Installation): ServerCommand {
  return {
    command: executable,
    args: [script, 'mcp', ...(envFile ? ['--from-env', envFile] : [])],
    env: {
      ...(isElectron && { ELECTRON_RUN_AS_NODE: '1' }),
      KEEPSAKE_HOME: home.root,
      // Clients may not pass on the variables that moved the cache.
      ...((machine.env.KEEPSAKE_MODELS || machine.env.XDG_CACHE_HOME) && { KEEPSAKE_MODELS: home.models }),
    },
  };
}
