// Asks the real command-line clients to list the entry. They are large, so they are installed apart:
//   npm install --prefix DIR @anthropic-ai/claude-code @openai/codex @google/gemini-cli
//   KEEPSAKE_TEST_CLIENTS=DIR/node_modules/.bin npx vitest run tests/clients/real-clients.test.ts
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { testHome } from '../support/fixtures.ts';

const folder = process.env.KEEPSAKE_TEST_CLIENTS;

it.for([
  ['claude-code', 'claude', /keepsake: .*keepsake\.js mcp - .*Connected/],
  ['codex', 'codex', /keepsake .*keepsake\.js mcp .*enabled/],
  ['gemini', 'gemini', /keepsake: .*keepsake\.js mcp .*- Connected/],
] as const)('%s lists the entry until it is disconnected', async ([client, program, listed], { skip }) => {
  if (!folder) return skip('Set KEEPSAKE_TEST_CLIENTS to a folder that holds claude, codex and gemini.');
  const home = testHome();
  const trusted = join(home.scratch, 'trusted.json');
  writeFileSync(trusted, JSON.stringify({ [home.scratch]: 'TRUST_FOLDER' }));
  const env = { ...home.env, PATH: process.env.PATH, GEMINI_CLI_TRUSTED_FOLDERS_PATH: trusted, NO_COLOR: '1' };
  function list(): string {
    const { stdout, stderr } = spawnSync(join(folder!, program), ['mcp', 'list'], {
      env,
      cwd: home.scratch,
      timeout: 60_000,
    });
    return Buffer.concat([stdout, stderr]).toString();
  }

  expect((await runCli(home, ['connect', client, '--workspace', 'Đà Nẵng'])).code).toBe(0);
  expect(list()).toMatch(listed);
  expect((await runCli(home, ['disconnect', client])).code).toBe(0);
  expect(list()).toMatch(/No MCP servers/i);
});
