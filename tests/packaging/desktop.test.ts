// Drives the real packaged app, so it needs Electron and a display. KEEPSAKE_TEST_APP names its executable.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { testHome } from '../support/fixtures.ts';
import type { ScratchHome } from '../support/home.ts';
import { until } from '../support/until.ts';
import { ALLERGY, cursorEntry, expectRecallByMeaning, rememberNotes } from './steps.ts';

/** Playwright's own Electron launcher needs `--inspect`, which a fuse turns off, so this attaches as to a browser. */
async function openApp(executable: string, home: ScratchHome) {
  const env = { ...process.env, ...home.env, XDG_CONFIG_HOME: join(home.scratch, '.config') };
  const app = spawn(executable, ['--remote-debugging-port=0', '--use-mock-keychain'], { env });
  const exited = once(app, 'exit');
  const quit = async () => {
    app.kill();
    await exited;
  };
  onTestFinished(quit);
  let output = '';
  app.stderr.on('data', (chunk: Buffer) => (output += chunk.toString()));
  const endpoint = await until('the app listens', () => {
    if (app.exitCode !== null || app.signalCode) throw new Error(`The app ended: ${output}`);
    return /DevTools listening on (\S+)\s/.exec(output)?.[1];
  });
  const browser = await chromium.connectOverCDP(endpoint);
  const pages = () => browser.contexts().flatMap((context) => context.pages());
  return {
    quit,
    page: await until('the window opens', () => pages().find((page) => page.url().startsWith('keepsake://'))),
  };
}

it('connects a client from the real window, whose entry works with the app open and after it quits', async ({
  skip,
}) => {
  const executable = process.env.KEEPSAKE_TEST_APP;
  if (!executable) return skip('Set KEEPSAKE_TEST_APP to the executable of an app built by `npm run dist`.');
  const home = testHome({ realModel: true, settings: { onboarded: true } });
  home.env.KEEPSAKE_MODELS = join(home.scratch, 'models');
  const { page, quit } = await openApp(resolve(executable), home);
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);

  await page.getByRole('button', { name: 'Clients', exact: true }).click();
  await page.getByRole('button', { name: 'Connect: Cursor' }).click();
  await page.getByRole('button', { name: 'Test connection: Cursor' }).waitFor();
  await page.getByRole('button', { name: 'Memories', exact: true }).click();
  const entry = cursorEntry(home);
  expect(entry).toMatchObject({ command: resolve(executable), env: { ELECTRON_RUN_AS_NODE: '1' } });

  await rememberNotes(entry);
  await page.getByText(ALLERGY).first().waitFor();
  await page.screenshot({ path: `release/window-${process.platform}.png` });
  await quit();
  await expectRecallByMeaning(entry);
});
