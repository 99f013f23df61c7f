import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { testComputer } from '../clients/computer.ts';
import { makeElectron } from './double.ts';

async function loginOn(platform: NodeJS.Platform) {
  const { installation, home } = testComputer(platform);
  const electron = makeElectron(home.scratch);
  vi.resetModules();
  vi.doMock('electron', () => electron.module);
  onTestFinished(() => vi.doUnmock('electron'));
  const { setStartAtLogin } = await import('../../app/main/electron/login.ts');
  const set = (enabled: boolean) => setStartAtLogin({ ...installation, executable: '/opt/$k/keepsake' }, enabled);
  return { app: electron.app, set, desktopFile: join(home.scratch, 'appData', 'autostart', 'keepsake.desktop') };
}

it('starts at login on Linux through a desktop file', async () => {
  const { set, desktopFile } = await loginOn('linux');
  await set(true);
  expect(readFileSync(desktopFile, 'utf8')).toContain(
    'Exec="/opt/\\\\$k/keepsake" "/my apps/100%% keepsake" "--hidden"\n',
  );
  await set(false);
  expect(existsSync(desktopFile)).toBe(false);
});

it('starts at login on Windows through a login item', async () => {
  const { app, set } = await loginOn('win32');
  app.isPackaged = true;
  await set(true);
  expect(app.setLoginItemSettings).toHaveBeenCalledWith({ openAtLogin: true, args: ['--hidden'] });
});
