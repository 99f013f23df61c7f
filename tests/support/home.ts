import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { locateHome, type Home } from '../../app/mcp/config/home.ts';
import { saveSecrets, saveSettings } from '../../app/mcp/config/settings-file.ts';
import type { Secrets, SettingsPatch } from '../../app/shared/settings.ts';

export const CHECKOUT = resolve(import.meta.dirname, '../..');

export const modelsFolder = (): string => process.env.KEEPSAKE_MODELS || join(CHECKOUT, '.cache', 'models');

export interface HomeOptions {
  /** Keeps the product's own embedder and reranker, in place of `hash` and none. */
  realModel?: boolean;
  settings?: SettingsPatch;
  secrets?: Secrets;
}

export interface ScratchHome extends Home {
  /** Holds `root`, and stands for the user's own folder. Other scratch files may go here. */
  scratch: string;
  /** Points a process at this home, and away from the real user's folders and Docker. */
  env: Record<string, string>;
  configure(settings: SettingsPatch, secrets?: Secrets): void;
  remove(): void;
}

/** A home on the embedded stores. For one on whichever stores are under test, see `backend.ts`. */
export function makeHome({ realModel = false, settings = {}, secrets }: HomeOptions = {}): ScratchHome {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'keepsake-')));
  const env = {
    KEEPSAKE_HOME: join(scratch, 'keepsake'),
    KEEPSAKE_MODELS: modelsFolder(),
    KEEPSAKE_DOCKER: join(scratch, 'no-docker'),
    HOME: scratch,
    USERPROFILE: scratch,
    APPDATA: join(scratch, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(scratch, 'AppData', 'Local'),
  };
  const paths = locateHome(env);
  const home: ScratchHome = {
    ...paths,
    scratch,
    env,
    configure(patch, secretsPatch) {
      if (secretsPatch) saveSecrets(paths, secretsPatch);
      saveSettings(paths, patch);
    },
    remove: () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }),
  };
  home.configure({ backupSchedule: 'off' });
  if (!realModel) home.configure({ embedding: { provider: 'hash' }, rerank: false });
  home.configure(settings, secrets);
  return home;
}
