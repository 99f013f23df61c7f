import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import type { Installation } from '../clients/installation.ts';
import { serverCommandOf } from '../clients/launcher.ts';

const HIDDEN_FLAG = '--hidden';

export const wasStartedAtLogin = (): boolean =>
  process.argv.includes(HIDDEN_FLAG) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin);

/** A desktop file's Exec line is unescaped twice: as a string, then as a command. */
const quoteForExec = (word: string) =>
  `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%');

export async function setStartAtLogin(installation: Installation, enabled: boolean): Promise<void> {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN_FLAG];
  if (installation.machine.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin: enabled, args });

  // Electron has no login items on Linux.
  const file = join(app.getPath('appData'), 'autostart', 'keepsake.desktop');
  if (!enabled) return rm(file, { force: true });
  const exec = [serverCommandOf(installation).command, ...args].map(quoteForExec).join(' ');
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `[Desktop Entry]\nType=Application\nName=Keepsake\nIcon=keepsake\nExec=${exec}\n`);
}
