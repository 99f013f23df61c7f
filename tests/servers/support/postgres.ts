// A real Postgres of the tests' own, on loopback. Free of the test runner, so that benchmarks can use it too.
import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import type { Settings } from '../../../app/shared/settings.ts';
import { until } from '../../support/until.ts';
import { freePort } from './free-port.ts';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
/** Postgres refuses to run as root. */
const NOBODY = 65_534;

export const NO_POSTGRES =
  'Postgres is not installed. Install it (Debian: postgresql), or set KEEPSAKE_TEST_POSTGRES_BIN to the folder of initdb.';

export interface TestPostgres {
  settings: { storage: { memories: 'postgres' }; postgres: Settings['postgres'] };
  secrets: { postgresPassword: string };
  /** Its data folder. */
  folder: string;
  /** Ends it and removes its data. */
  stop(): Promise<void>;
  /** As `kill -9` of all its processes. */
  kill(): Promise<void>;
  /** Starts it again on the same port and data, killing it first if it runs. */
  restart(): Promise<void>;
  /** Its sockets stay open, and nothing answers. */
  freeze(): void;
  thaw(): void;
}

/** The folder that holds `initdb` and `postgres`, if there is one. */
export function findPostgres(): string | undefined {
  const { KEEPSAKE_TEST_POSTGRES_BIN: named, PATH = '' } = process.env;
  const debian = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = named
    ? [named]
    : [...debian.map((version) => join(DEBIAN_VERSIONS, version, 'bin')), ...PATH.split(delimiter)];
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));
}

/** Each of them leads a process group of its own, so one signal cannot reach them all. */
function childrenOf(pid: number): number[] {
  const listing = `/proc/${pid}/task/${pid}/children`;
  if (existsSync(listing)) return (readFileSync(listing, 'utf8').match(/\d+/g) ?? []).map(Number);
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
  return [...table.matchAll(/(\d+) +(\d+)/g)].filter((row) => Number(row[2]) === pid).map((row) => Number(row[1]));
}

function signalAll(server: ChildProcess, signal: NodeJS.Signals): void {
  if (server.exitCode !== null || server.signalCode !== null) return;
  // Stopped first, so that it starts no child meanwhile.
  server.kill('SIGSTOP');
  for (const pid of childrenOf(server.pid!)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended.
    }
  }
  server.kill(signal);
}

export async function startPostgres(): Promise<TestPostgres> {
  const bin = findPostgres();
  if (!bin) throw new Error(NO_POSTGRES);
  const scratch = mkdtempSync(join(tmpdir(), 'keepsake-postgres-'));
  const [folder, passwordFile] = [join(scratch, 'data'), join(scratch, 'password')];
  const [port, password] = [await freePort(), randomBytes(12).toString('hex')];
  const isRoot = process.getuid?.() === 0;
  const options = { cwd: scratch, env: { LC_ALL: 'C' }, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  if (isRoot) chownSync(scratch, NOBODY, NOBODY);
  writeFileSync(passwordFile, password, { mode: 0o644 });
  const initial = ['-D', folder, '-U', 'keepsake', '-E', 'UTF8', '-A', 'scram-sha-256', '--pwfile', passwordFile];
  await promisify(execFile)(join(bin, 'initdb'), [...initial, '--no-sync'], options);

  let server: ChildProcess;
  let ended: Promise<unknown>;
  const killAll = () => signalAll(server, 'SIGKILL');

  async function launch(): Promise<void> {
    const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'dynamic_shared_memory_type=mmap'];
    const args = ['-D', folder, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])];
    let log = '';
    await until('Postgres starts', async () => {
      log = '';
      server = spawn(join(bin!, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
      ended = once(server, 'close');
      const ready = new Promise((resolve) =>
        server.stderr!.on('data', (chunk) => {
          log = (log + chunk).slice(-10_000);
          if (log.includes('ready to accept connections')) resolve(true);
        }),
      );
      if (await Promise.race([ready, ended.then(() => false)])) return true;
      // The processes of a killed server take a moment to let go.
      if (!/still in use|already in use/.test(log)) throw new Error(`Postgres did not start: ${log}`);
      return false;
    });
  }

  async function kill(): Promise<void> {
    killAll();
    await ended;
  }

  await launch();
  process.once('exit', killAll);
  return {
    settings: {
      storage: { memories: 'postgres' },
      postgres: { host: '127.0.0.1', port, user: 'keepsake', database: 'postgres', schema: 'keepsake', tls: false },
    },
    secrets: { postgresPassword: password },
    folder,
    kill,
    restart: () => kill().then(launch),
    freeze: () => signalAll(server, 'SIGSTOP'),
    thaw: () => signalAll(server, 'SIGCONT'),
    async stop() {
      process.off('exit', killAll);
      signalAll(server, 'SIGCONT');
      server.kill('SIGQUIT');
      await ended;
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}
