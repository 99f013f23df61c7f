// Packages the app around a copy of Node, which behaves as Electron does when a client starts it.
import { appendFileSync, copyFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateAppRunScript } from 'app-builder-lib/out/targets/appimage/appImageUtil.js';
import { CHECKOUT } from '../support/home.ts';
import { run } from './steps.ts';

/** Electron's fuses are bytes after this marker: a version, a count, and then `0` or `1` for each. */
const FUSE_MARKER = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX';
const FUSES_AS_SHIPPED = '\x01\x09101100011';

export async function packageWithNode(scratch: string, destination: string): Promise<void> {
  const electron = join(scratch, 'electron');
  mkdirSync(join(electron, 'resources'), { recursive: true });
  copyFileSync(process.execPath, join(electron, 'electron'));
  appendFileSync(join(electron, 'electron'), FUSE_MARKER + FUSES_AS_SHIPPED);
  writeFileSync(join(electron, 'version'), '45.8.2');
  const output = join(scratch, 'release');
  const options = ['--linux', '--dir', `-c.electronDist=${electron}`, `-c.directories.output=${output}`];
  await run(process.execPath, ['node_modules/electron-builder/cli.js', ...options], { cwd: CHECKOUT });
  renameSync(join(output, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`), destination);
}

/**
 * Does what an AppImage does: shows the app in a new folder for each run, under electron-builder's own AppRun script.
 * Hard links stand in for the mount.
 */
export function makeAppImage(file: string, app: string, mounts: string): void {
  const appRun = `${file}.AppRun`;
  writeFileSync(appRun, generateAppRunScript({ ExecutableName: 'keepsake', ProductName: 'Keepsake' } as never), {
    mode: 0o755,
  });
  const script = `#!/bin/sh
export APPIMAGE="$(readlink -f "$0")" APPDIR="$(mktemp -d '${mounts}/.mount_XXXXXX')"
cp -al '${app}/.' "$APPDIR"
'${appRun}' "$@"
status=$?
rm -rf "$APPDIR"
exit $status
`;
  writeFileSync(file, script, { mode: 0o755 });
}
