import { statSync } from 'node:fs';
import type { Secrets, Settings } from '../../shared/settings.ts';
import { readLaunch, variablesFor, type Launch } from './environment.ts';
import { locateHome, type Home } from './home.ts';
import { patchSettings, readSecrets, readSettings } from './settings-file.ts';

/** Where a process finds its configuration. Making one reads no settings, so it cannot fail on a damaged home. */
export interface ConfigSource {
  home: Home;
  launch: Launch;
}

export interface Config extends ConfigSource {
  settings: Settings;
  secrets: Secrets;
}

/** `fromEnv` is the value of the `--from-env [FILE]` flag. */
export function configSource(env: NodeJS.ProcessEnv, fromEnv?: boolean | string): ConfigSource {
  const variables = variablesFor(env, fromEnv);
  return { home: locateHome(variables), launch: readLaunch(variables, Boolean(fromEnv)) };
}

export function loadConfig({ home, launch }: ConfigSource): Config {
  const given = Object.entries(launch.overrides.secrets).filter(([, value]) => value !== undefined);
  return {
    home,
    launch,
    settings: patchSettings(readSettings(home), launch.overrides.settings),
    secrets: { ...readSecrets(home), ...Object.fromEntries(given) },
  };
}

function fileStamp(file: string): string {
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}` : 'absent';
  } catch {
    return 'unreadable';
  }
}

/** Differs whenever the settings or secrets have been saved. Cheap enough to ask on every call. */
export const configStamp = (home: Home): string => `${fileStamp(home.settingsFile)} ${fileStamp(home.secretsFile)}`;
