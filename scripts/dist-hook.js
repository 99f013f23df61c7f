// Plain JavaScript, because electron-builder loads it.
import { execFileSync } from 'node:child_process';
import { Arch } from 'electron-builder';

/** @param {import('electron-builder').AfterPackContext} context */
export function afterPack({ packager, appOutDir, electronPlatformName, arch }) {
  const target = [packager.getResourcesDir(appOutDir), electronPlatformName, Arch[arch]];
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/dist-server.ts', ...target], { stdio: 'inherit' });
}
