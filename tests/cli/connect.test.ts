import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../support/cli.ts';
import { testHome } from '../support/fixtures.ts';
import { launch } from '../support/server.ts';

async function launchForTest(entry: Parameters<typeof launch>[0], PATH: string) {
  const server = await launch({ ...entry, env: { ...entry.env, PATH }, cwd: '/' });
  onTestFinished(() => server.stop());
  return server;
}

it('writes an entry that remembers with no PATH, and after a restart recalls by meaning', async () => {
  const home = testHome({ realModel: true });
  const { files } = JSON.parse((await runCli(home, ['connect', 'claude-desktop', '--json'])).stdout);
  const entry = JSON.parse(readFileSync(files[0], 'utf8')).mcpServers.keepsake;

  const first = await launchForTest(entry, '');
  for (const content of ['Invoices go out on Fridays', 'Mai cannot eat peanuts', 'The build server runs Debian']) {
    await first.call('remember', { content });
  }
  await first.stop();

  const stubs = join(home.scratch, 'bin');
  mkdirSync(stubs);
  writeFileSync(join(stubs, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const second = await launchForTest(entry, stubs);
  await second.indexed();
  const { memories } = await second.call('recall', { query: 'who has food allergies?' });
  expect(memories[0].content).toBe('Mai cannot eat peanuts');
});

it('gives the client the chosen workspace and tools, lists it, and disconnects it', async () => {
  const home = testHome();
  const file = join(home.scratch, '.cursor', 'mcp.json');
  const { stdout } = await runCli(home, ['connect', 'cursor', '--workspace', 'work', '--tools', 'memory']);
  expect(stdout).toBe(`Connected Cursor. The entry is in:\n  ${file}\nRestart Cursor.\n`);

  const server = await launchForTest(JSON.parse(readFileSync(file, 'utf8')).mcpServers.keepsake, '');
  expect((await server.client.listTools()).tools.map(({ name }) => name)).not.toContain('read_graph');
  expect(await server.failure('recall', { workspace: 'home' })).toMatchObject({ code: 'SCOPE_VIOLATION' });

  expect((await runCli(home, ['clients'])).stdout).toMatch(/^cursor +connected\nclaude-code +not found$/m);
  expect((await runCli(home, ['disconnect', 'cursor'])).stdout).toContain('Disconnected Cursor');
  expect(existsSync(file)).toBe(false);
  expect(await runCli(home, ['disconnect', 'cursor'])).toMatchObject({
    code: 0,
    stdout: 'Cursor was not connected.\n',
  });
});
