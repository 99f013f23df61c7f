import { cpSync } from 'node:fs';
import { build as buildScreens } from 'vite';
import { bundle } from './bundle.ts';

export default async function buildDesktop(): Promise<void> {
  cpSync('resources/icons', 'dist/icons', { recursive: true });
  await Promise.all([
    buildScreens({ configFile: 'vite.config.ts' }),
    bundle({ 'electron-backend': 'app/main/electron/backend-entry.ts' }),
    // One file, because it goes in the app's archive, away from the server's chunks.
    bundle({ 'electron-main': 'app/main/electron/main.ts' }, { splitting: false }),
    // A sandboxed preload script cannot be a module, and can require nothing but Electron.
    bundle(
      { preload: 'app/main/electron/preload.ts' },
      { splitting: false, format: 'cjs', outExtension: { '.js': '.cjs' }, banner: {}, define: {}, sourcemap: false },
    ),
  ]);
}
