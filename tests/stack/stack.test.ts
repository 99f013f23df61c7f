import { once } from 'node:events';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startStack } from '../../app/main/stack/control.ts';
import { stackTarget } from '../../app/main/stack/target.ts';
import { readVariables, saveVariables, stackFiles } from '../../app/main/stack/variables.ts';
import { readSecrets, readSettings } from '../../app/mcp/config/settings-file.ts';
import { runCli } from '../support/cli.ts';
import { testHome } from '../support/fixtures.ts';
import type { HomeOptions } from '../support/home.ts';
import { scriptedDocker } from './scripted-docker.ts';

function setUp(options?: HomeOptions) {
  const home = testHome(options);
  const docker = scriptedDocker(home);
  const machine = { platform: process.platform, userHome: home.scratch, env: docker.env };
  const progress: string[] = [];
  return {
    home,
    docker,
    progress,
    start: () => startStack({ home, machine }, (label) => progress.push(label)),
    stack: async (action: string, env: Record<string, string> = {}) => {
      const outcome = await runCli(home, ['stack', action, '--json'], { ...docker.env, ...env });
      return { ...outcome, ...JSON.parse(outcome.stdout) };
    },
    moveIn: () => {
      const { settings, secrets } = stackTarget(home);
      home.configure(settings, secrets);
    },
  };
}

async function holdPort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

describe.skipIf(process.platform === 'win32')('the stack, with a scripted docker', () => {
  test('starts, saves its passwords privately, and leaves storage as it was', async () => {
    const { home, docker, stack } = setUp();
    expect(() => stackTarget(home)).toThrow('never been started');
    const started = await stack('up', { PGPASSWORD: 'from-the-shell', PGPORT: '5' });
    expect(started).toMatchObject({ code: 0, state: 'running', problem: null, inUse: false });

    const { passwords = [], calls } = docker.read();
    expect(new Set(passwords).size).toBe(3);
    expect(Object.values(readSecrets(home))).toEqual(passwords);
    expect(readSettings(home).storage).toMatchObject({ graph: 'sqlite', memories: 'sqlite', managed: false });
    expect(started.services[1].address).toBe(`127.0.0.1:${readSettings(home).postgres.port}`);
    expect(statSync(stackFiles(home).variables).mode & 0o777).toBe(0o600);

    const logs = await stack('logs');
    expect(logs.text).toContain('postgres-1 | ready');
    for (const password of passwords) {
      expect(password).toMatch(/^[0-9a-f]{48}$/);
      expect(JSON.stringify([started, logs, calls])).not.toContain(password);
    }
  });

  test('stops and restarts with the same passwords, and never removes anything', async () => {
    const { home, docker, stack, start } = setUp();
    docker.set({ composeVersion: '2.20.3' });
    await start();
    expect(await stack('down')).toMatchObject({ code: 0, state: 'stopped' });
    expect(await stack('restart')).toMatchObject({ code: 0, state: 'running' });
    expect(Object.values(stackTarget(home).secrets)).toEqual(docker.read().passwords);
    const words = docker.read().calls.flat();
    expect(words.filter((word) => /^(down|rm|-v|--volumes|--renew-anon-volumes)$/.test(word))).toEqual([]);
  });

  test('tells its progress in plain words', async () => {
    const { start, progress } = setUp();
    await start();
    expect(progress).toEqual(
      expect.arrayContaining(['Downloading Postgres', 'Downloading the servers, 12 MB so far', 'Starting Qdrant']),
    );
  });

  test.each([
    ['not-running', 'unavailable', 'Open Docker Desktop'],
    ['no-permission', 'unavailable', 'group'],
    ['no-compose', 'unavailable', 'plug-in'],
    ['remote-engine', 'unavailable', 'local engine'],
    ['port-taken', 'stopped', 'Quit the program'],
    ['pull-failed', 'stopped', 'connection'],
    ['unhealthy', 'unhealthy', 'logs'],
  ] as const)('names %s, with its remedy', async (fault, state, remedy) => {
    const { docker, stack } = setUp();
    docker.set({ fault });
    const outcome = await stack('up', { DOCKER_HOST: '' });
    expect(outcome).toMatchObject({ code: 1, state, problem: { kind: fault } });
    expect(outcome.stderr).toContain(remedy);
  });

  test('names a missing Docker and an old Compose', async () => {
    const { home, docker, stack } = setUp();
    const missing = await stack('status', { KEEPSAKE_DOCKER: join(home.scratch, 'nothing') });
    expect(missing).toMatchObject({ code: 1, problem: { kind: 'not-installed' } });
    docker.set({ composeVersion: '2.16.0' });
    expect((await stack('status')).problem.kind).toBe('no-compose');
  });

  test("finds Docker and its helpers without the shell's PATH", async () => {
    const { docker, stack } = setUp();
    writeFileSync(join(docker.folder, 'docker-credential-test'), '#!/bin/sh\n', { mode: 0o755 });
    docker.set({ helper: 'docker-credential-test' });
    expect(await stack('up', { KEEPSAKE_DOCKER: '', PATH: '/usr/bin:/bin' })).toMatchObject({ state: 'running' });
  });

  test('moves off a port that is held or that Docker refuses, and saves the new ones', async () => {
    const { home, docker, stack, start, moveIn } = setUp();
    await start();
    moveIn();
    await stack('down');
    const held = await holdPort();
    const before = { ...readVariables(home)!, PGPORT: held };
    saveVariables(home, before);
    docker.set({ reservedPort: before.QDRANT_PORT });

    expect(await start()).toMatchObject({ state: 'running', problem: null, inUse: true });
    const { PGPORT, QDRANT_PORT } = readVariables(home)!;
    expect(PGPORT).toBeGreaterThan(held);
    expect(QDRANT_PORT).toBeGreaterThan(before.QDRANT_PORT);
    expect(readSettings(home)).toMatchObject({
      postgres: { port: PGPORT },
      qdrant: { url: `http://127.0.0.1:${QDRANT_PORT}` },
    });
  });

  test("leaves the settings of a person's own servers alone", async () => {
    const postgres = { host: 'db.invalid', port: 5432 };
    const neo4j = { uri: 'bolt://graph.invalid:7687' };
    const { home, start } = setUp({
      settings: { storage: { memories: 'postgres' }, postgres, neo4j },
      secrets: { neo4jPassword: 'my own password' },
    });
    await start();
    expect(readSettings(home)).toMatchObject({ postgres, neo4j });
    const { secrets } = stackTarget(home);
    expect(readSecrets(home)).toEqual({ neo4jPassword: 'my own password', qdrantApiKey: secrets.qdrantApiKey });
  });

  test('never makes new passwords for volumes that exist', async () => {
    const { home, docker, start, moveIn } = setUp();
    await start();
    const file = stackFiles(home).variables;
    const saved = readFileSync(file);
    rmSync(file);
    expect((await start()).problem?.kind).toBe('lost-passwords');

    writeFileSync(file, saved.toString().replace(/^PGPASSWORD.*/m, ''));
    await expect(start()).rejects.toThrow('PGPASSWORD is missing');

    writeFileSync(file, saved);
    moveIn();
    rmSync(file);
    expect((await start()).state).toBe('running');
    expect(Object.values(stackTarget(home).secrets)).toEqual(docker.read().passwords);
  });
});
