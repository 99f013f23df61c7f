// How a client starts this copy of Keepsake, in a way that still works after the app has quit or been updated.
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { explainFileError, makePrivateFolder } from '../../mcp/config/home.ts';
import { KeepsakeError } from '../../shared/errors.ts';
import { fromEnvFlag, type ServerCommand } from './entry.ts';
import type { Installation } from './installation.ts';

/** An AppImage's own start-up needs bash and fusermount. */
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/run/wrappers/bin:/run/current-system/sw/bin';

/** The variables alone prove nothing: a terminal inside any other AppImage has them too. */
function appImageOf({ machine: { env }, executable }: Pick<Installation, 'machine' | 'executable'>) {
  return env.APPIMAGE && env.APPDIR && executable.startsWith(env.APPDIR + sep) ? env.APPIMAGE : undefined;
}

/** macOS runs a downloaded app from a random path until it has been moved. A disk image, too, goes away. */
const isPassingThrough = ({ machine, executable }: Installation) =>
  machine.platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/Keepsake[^/]*\/Keepsake\.app\//.test(executable);

function launcherFiles({ home }: Installation) {
  const folder = join(home.root, 'launcher');
  return { folder, link: join(folder, 'keepsake'), script: join(folder, 'keepsake.mjs') };
}

/** An AppImage is mounted somewhere new on each run, so entries name a link to it and a script that finds the mount. */
export function refreshLauncher(installation: Installation): void {
  const appImage = appImageOf(installation);
  if (!appImage) return;
  const { folder, link, script } = launcherFiles(installation);
  const insideMount = relative(dirname(installation.executable), installation.script);
  const lines = [
    "import { pathToFileURL } from 'node:url';",
    `await import(new URL(${JSON.stringify(insideMount)}, pathToFileURL(process.execPath)));`,
  ];
  makePrivateFolder(installation.home.root);
  makePrivateFolder(folder);
  try {
    writeFileAtomic.sync(script, `${lines.join('\n')}\n`, { mode: 0o600 });
    const newLink = `${link}.${process.pid}`;
    rmSync(newLink, { force: true });
    symlinkSync(appImage, newLink);
    renameSync(newLink, link);
  } catch (error) {
    throw explainFileError(error, folder);
  }
}

/** Makes sure that the command of `serverCommandOf` will last, before it is handed to anyone. */
export function prepareLauncher(installation: Installation): void {
  if (isPassingThrough(installation)) {
    const message = 'Move Keepsake to the Applications folder and open it from there, so that clients can find it.';
    throw new KeepsakeError('DEPENDENCY_UNAVAILABLE', message);
  }
  refreshLauncher(installation);
}

/** Absolute throughout: clients start it from any folder, often with no PATH. */
export function serverCommandOf(installation: Installation): ServerCommand {
  const { machine, home, executable, isElectron, script, envFile } = installation;
  const args = ['mcp', ...fromEnvFlag(envFile)];
  const env = {
    ...(isElectron && { ELECTRON_RUN_AS_NODE: '1' }),
    KEEPSAKE_HOME: home.root,
    // Clients may not pass on the variables that moved the cache.
    ...((machine.env.KEEPSAKE_MODELS || machine.env.XDG_CACHE_HOME) && { KEEPSAKE_MODELS: home.models }),
  };
  if (!appImageOf(installation)) return { command: executable, args: [script, ...args], env };
  const files = launcherFiles(installation);
  // Unless it finds --no-sandbox among the arguments, an AppImage may put it first, where Node refuses it.
  return { command: files.link, args: [files.script, ...args, '--no-sandbox'], env: { ...env, PATH: SYSTEM_PATH } };
}
