import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Home } from '../../mcp/config/home.ts';
import type { Machine } from './catalog.ts';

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
