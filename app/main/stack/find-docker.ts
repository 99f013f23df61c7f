// An app that is started from the desktop does not get the shell's PATH.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Machine } from '../clients/catalog.ts';
import { notInstalled } from './problems.ts';

const USER_FOLDERS = ['.docker/bin', '.orbstack/bin', '.rd/bin'];

function systemFolders({ platform, env, userHome }: Machine): string[] {
  if (platform === 'win32') {
    const programs = env.ProgramFiles ?? 'C:\\Program Files';
    const ownPrograms = join(env.LOCALAPPDATA ?? userHome, 'Programs');
    return [
      join(programs, 'Docker', 'Docker', 'resources', 'bin'),
      join(ownPrograms, 'DockerDesktop', 'resources', 'bin'),
      join(programs, 'Rancher Desktop', 'resources', 'resources', 'win32', 'bin'),
    ];
  }
  const onMac = ['/opt/homebrew/bin', '/Applications/Docker.app/Contents/Resources/bin', '/opt/local/bin'];
  const onLinux = ['/snap/bin', '/run/current-system/sw/bin', join(userHome, 'bin'), join(userHome, '.local', 'bin')];
  return ['/usr/local/bin', '/usr/bin', ...(platform === 'darwin' ? onMac : onLinux)];
}

/** Windows spells it `Path`. */
const isPathName = (name: string) => name.toUpperCase() === 'PATH';

function searchFolders(machine: Machine): string[] {
  const path = Object.entries(machine.env).find(([name]) => isPathName(name))?.[1] ?? '';
  return [
    ...USER_FOLDERS.map((folder) => join(machine.userHome, folder)),
    ...path.split(delimiter).filter((folder) => isAbsolute(folder)),
    ...systemFolders(machine),
  ];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

const fileName = ({ platform }: Machine, name: string) => (platform === 'win32' ? `${name}.exe` : name);

/** `remembered` is what KEEPSAKE_DOCKER named at the last start, perhaps in a terminal. */
export function findDocker(machine: Machine, remembered?: string): string {
  const named = machine.env.KEEPSAKE_DOCKER;
  const usual = searchFolders(machine).map((folder) => join(folder, fileName(machine, 'docker')));
  const found = (named ? [named] : [remembered ?? '', ...usual]).find(isProgram);
  if (!found) throw notInstalled(named);
  return found;
}

/** Homebrew and conda install Compose as a program of its own, beside Docker. */
export const findStandaloneCompose = (machine: Machine, docker: string): string | undefined =>
  [join(dirname(docker), fileName(machine, 'docker-compose'))].find(isProgram);

/** Docker calls its credential helpers by bare name. The person's own COMPOSE_ variables are for other projects. */
export function environmentFor(machine: Machine, docker: string): NodeJS.ProcessEnv {
  const kept = Object.entries(machine.env).filter(([name]) => !isPathName(name) && !name.startsWith('COMPOSE_'));
  return { ...Object.fromEntries(kept), PATH: [dirname(docker), ...searchFolders(machine)].join(delimiter) };
}
