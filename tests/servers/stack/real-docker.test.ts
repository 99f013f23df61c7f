import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stackFiles } from '../../../app/main/stack/variables.ts';
import { readSecrets, readSettings } from '../../../app/mcp/config/settings-file.ts';
import { testHome } from '../../support/fixtures.ts';
import { CHECKOUT, makeHome, type ScratchHome } from '../../support/home.ts';
import { CLI } from '../../support/server.ts';
import { dockerEnvironment, findCompose, findProgram, startEngine, type Engine } from './engine.ts';
import { importImages, postgresVersion } from './images.ts';

const hasCompose = Boolean(findProgram('docker') && findCompose());
const hasEngine = hasCompose && process.getuid?.() === 0 && Boolean(findProgram('dockerd') && postgresVersion());
// Where Compose is named, both are expected, and a lack of either fails.
const isRequired = Boolean(process.env.KEEPSAKE_TEST_COMPOSE);

test.runIf(hasCompose || isRequired)('the Compose file is valid with .env.example (needs Docker Compose)', () => {
  const { scratch } = testHome();
  copyFileSync(join(CHECKOUT, 'docker-compose.yml'), join(scratch, 'docker-compose.yml'));
  const env = dockerEnvironment(scratch);
  const config = () =>
    execFileSync(env.KEEPSAKE_DOCKER!, ['compose', 'config', '--format', 'json'], { cwd: scratch, env, stdio: 'pipe' });
  expect(config).toThrow('copy .env.example to .env');

  copyFileSync(join(CHECKOUT, '.env.example'), join(scratch, '.env'));
  const { services } = JSON.parse(config().toString());
  const ports = Object.values<any>(services).flatMap((service) => service.ports);
  expect(ports.map((port) => `${port.host_ip}:${port.published}`)).toEqual(
    [7687, 7474, 55432, 6333].map((port) => `127.0.0.1:${port}`),
  );
  expect(services.neo4j.environment).not.toHaveProperty('NEO4J_URI');
});

describe.runIf(hasEngine || isRequired)("on a real engine (needs root, dockerd, Compose and Debian's Postgres)", () => {
  let home: ScratchHome;
  let engine: Engine;
  let env: Record<string, string>;

  beforeAll(async () => {
    home = makeHome();
    const docker = dockerEnvironment(home.scratch);
    engine = await startEngine(home.scratch, docker);
    env = { ...home.env, ...docker, ...(await importImages(engine, home.scratch)) };
  });
  afterAll(async () => {
    await engine?.stop();
    home?.remove();
  });

  async function stack(action: string, more = {}) {
    const command = [process.execPath, CLI, 'stack', action, '--json'];
    const { stdout } = await engine.inside(command, { ...env, ...more }).catch((failure) => failure);
    return JSON.parse(stdout);
  }

  async function sql(query: string): Promise<string> {
    const { host, port, user, database } = readSettings(home).postgres;
    const psql = [findProgram('psql')!, '-XAtq', `postgres://${user}@${host}:${port}/${database}`, '-c', query];
    return (await engine.inside(psql, { PGPASSWORD: readSecrets(home).postgresPassword! })).stdout.trim();
  }

  async function holdPort(port: number): Promise<void> {
    const listen = `net.createServer().listen(${port}, '127.0.0.1', () => console.log('held'))`;
    const holder = spawn(engine.enter[0]!, [engine.enter[1]!, process.execPath, '-e', listen]);
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, 'data');
  }

  test('names an image that cannot be pulled, and an engine that is not running', async () => {
    // Nothing listens there in the engine's own network.
    const unpullable = await stack('up', { KEEPSAKE_QDRANT_IMAGE: '127.0.0.1:5000/missing' });
    expect(unpullable.problem).toMatchObject({ kind: 'pull-failed' });
    const away = await stack('status', { DOCKER_HOST: `unix://${join(home.scratch, 'none.sock')}` });
    expect(away.problem).toMatchObject({ kind: 'not-running' });
  });

  test('keeps the data through a stop, a taken port, and the removal of its containers', async () => {
    expect(await stack('up')).toMatchObject({ state: 'running', problem: null });
    await sql("CREATE TABLE kept AS SELECT 'heron' AS word");
    expect((await stack('logs')).text).toContain('ready to accept connections');
    expect((await stack('up')).services[1]).toMatchObject({ state: 'running', address: '127.0.0.1:55432' });

    expect(await stack('down')).toMatchObject({ state: 'stopped', problem: null });
    await expect(sql('SELECT 1')).rejects.toThrow('refused');
    await holdPort(55432);
    expect((await stack('restart')).services[1]).toMatchObject({ state: 'running', address: '127.0.0.1:55433' });
    expect(await sql('SELECT word FROM kept')).toBe('heron');

    const compose = ['compose', '--file', stackFiles(home).compose];
    await engine.docker(...compose, 'stop', 'qdrant');
    expect(await stack('status')).toMatchObject({ state: 'unhealthy', problem: { cause: 'Qdrant has stopped.' } });
    await engine.docker(...compose, 'down');
    expect(await engine.docker('ps', '--all', '--quiet')).toBe('');
    expect(await stack('up')).toMatchObject({ state: 'running' });
    expect(await sql('SELECT word FROM kept')).toBe('heron');
  });
});
