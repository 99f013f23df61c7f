// A real Docker engine of the test's own: its own data root, socket, network and /run.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { until } from '../../support/until.ts';

const PATH = [process.env.PATH, '/usr/sbin', '/sbin'].join(delimiter);

export const findProgram = (name: string, ...more: string[]): string | undefined =>
  [...PATH.split(delimiter), ...more].map((folder) => join(folder, name)).find((file) => existsSync(file));

export const findCompose = (): string | undefined =>
  process.env.KEEPSAKE_TEST_COMPOSE ||
  findProgram('docker-compose', '/usr/libexec/docker/cli-plugins', '/usr/lib/docker/cli-plugins');

/** A `docker` with the Compose plug-in, which can reach no engine but one started in this folder. */
export function dockerEnvironment(folder: string): Record<string, string> {
  const config = join(folder, 'docker-config');
  mkdirSync(join(config, 'cli-plugins'), { recursive: true });
  symlinkSync(findCompose()!, join(config, 'cli-plugins', 'docker-compose'));
  const docker = findProgram('docker')!;
  return {
    PATH: [dirname(docker), PATH].join(delimiter),
    KEEPSAKE_DOCKER: docker,
    DOCKER_CONFIG: config,
    DOCKER_HOST: `unix://${join(folder, 'docker.sock')}`,
  };
}

export async function startEngine(folder: string, env: Record<string, string>) {
  const config = join(folder, 'daemon.json');
  writeFileSync(config, JSON.stringify({ 'storage-driver': 'vfs', iptables: false, ip6tables: false }));
  const flags = ['--config-file', config, '--host', env.DOCKER_HOST!, '--data-root', join(folder, 'docker-data')];
  const script =
    'mount -t tmpfs none /run && mount -t tmpfs none /etc/docker && ip link set lo up && exec dockerd "$@"';
  const daemon = spawn('unshare', ['--net', '--mount', 'sh', '-c', script, 'sh', ...flags], { env });
  const exited = once(daemon, 'exit');
  let log = '';
  daemon.stderr.on('data', (chunk: Buffer) => (log += chunk.toString()));
  daemon.stdout.resume();

  /** What goes before a command to run it in the engine's network. */
  const enter = [findProgram('nsenter')!, `--net=/proc/${daemon.pid}/ns/net`];
  const inside = ([program, ...args]: string[], more: Record<string, string> = {}) =>
    promisify(execFile)(enter[0]!, [enter[1]!, program!, ...args], { env: { ...env, ...more } });
  const docker = async (...args: string[]) =>
    (await promisify(execFile)(env.KEEPSAKE_DOCKER!, args, { env })).stdout.trim();

  await until('the engine answers', () => {
    if (daemon.exitCode !== null) throw new Error(`dockerd ended:\n${log.slice(-2_000)}`);
    return docker('version').catch(() => '');
  });
  return {
    enter,
    inside,
    docker,
    async stop() {
      daemon.kill();
      await exited;
    },
  };
}
export type Engine = Awaited<ReturnType<typeof startEngine>>;
