import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { sharedBrowser, testUi } from '../support/browser.ts';
import { testHome } from '../support/fixtures.ts';
import { launch } from '../support/server.ts';

const openPage = sharedBrowser();

it('connects a client, shows what it remembers, and forgets it', async () => {
  const home = testHome();
  const page = await openPage((await testUi(home)).url);
  await page.getByRole('button', { name: 'Connect Cursor' }).click();
  await page.getByRole('button', { name: 'Disconnect Cursor' }).waitFor();

  const config = JSON.parse(readFileSync(join(home.scratch, '.cursor', 'mcp.json'), 'utf8'));
  const client = await launch(config.mcpServers.keepsake);
  onTestFinished(() => client.stop());
  const content = 'Locker word is heron <img src=x onerror="alert(1)">';
  await client.call('remember', { content });
  await client.call('remember', { content: 'Invoices go out on Fridays' });
  await page.getByText('Invoices').waitFor();
  await page.getByText(content).waitFor();
  expect(await page.locator('img[src=x]').count()).toBe(0);

  await page.getByRole('searchbox').fill('locker');
  await page.getByText('Invoices').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Forget' }).click();
  await page.getByText(content).waitFor({ state: 'detached' });
  expect(JSON.stringify(await client.call('recall', { query: 'locker' }))).not.toContain('heron');
});

it('keeps the token out of the address bar, yet survives a reload', async () => {
  const ui = await testUi(testHome());
  const page = await openPage(ui.url);
  await page.getByText('No memories yet').waitFor();
  expect(page.url()).not.toContain('token');
  await page.reload();
  await page.getByText('No memories yet').waitFor();

  const stranger = await openPage(ui.origin);
  expect(await stranger.getByRole('alert').textContent()).toContain('Open the link');
});
