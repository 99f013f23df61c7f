import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { onboardedHome, SCREENS, sharedApp, type App } from './app.ts';
import { writeSampleData } from './sample-data.ts';

const openApp = sharedApp();

/** What shows that a screen has loaded the sample data. */
const SIGNS = [
  'Checkout canary',
  'Admin console',
  'Near duplicates',
  'Was told',
  'KEEPSAKE_HOME',
  'Disk space',
  'No backups',
  'data folder',
];

const SPILLING = `[...document.querySelectorAll('main, main *')]
  .filter((box) => box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX === 'auto' && !box.matches('pre'))
  .map((box) => box.className)`;

async function visitAll(app: App, what: string) {
  for (const [at, screen] of SCREENS.entries()) {
    await app.press(String(at + 1));
    await app.page.getByRole('heading', { level: 1, name: screen }).waitFor();
    await app.see(SIGNS[at]);
    await app.expectAccessible(`${screen}, ${what}`);
    expect.soft(await app.page.evaluate(SPILLING), `${screen}, ${what}`).toEqual([]);
  }
}

it('passes axe on every screen, in light, and in dark at 900 px, with no sideways scrolling', async () => {
  const home = onboardedHome();
  await writeSampleData(home);
  const app = await openApp(home);
  await visitAll(app, 'light');
  await app.page.emulateMedia({ colorScheme: 'dark' });
  await app.page.setViewportSize({ width: 900, height: 700 });
  await visitAll(app, 'dark');
});

it('says why when the settings file is damaged, and recovers once it is mended', async () => {
  const home = onboardedHome();
  const app = await openApp(home);
  await app.see('No memories yet');
  writeFileSync(home.settingsFile, '{"theme": ');
  await app.page.getByRole('alert').getByText('is damaged').waitFor();
  await app.expectAccessible('Failure');
  await app.click('Open Health');
  await app.see('your attention');

  await app.go('Memories');
  await app.page.getByRole('alert').waitFor();
  writeFileSync(home.settingsFile, '{"onboarded": true, "embedding": {"provider": "hash"}, "rerank": false}');
  await app.see('No memories yet');
});

it('acts on each command of the native menu', async () => {
  const app = await openApp(onboardedHome());
  const { page } = app;
  // Stands in for the desktop shell's preload script, with the real back end behind it.
  await page.exposeFunction('backend', (name: string, input: unknown) => app.ui.attempt(name, input));
  await page.addInitScript(`window.keepsake = {
    call: (name, input) => backend(name, input),
    subscribe: (listener) => ((window.command = (command) => listener({ type: 'command', command })), () => {}),
  }`);
  await page.reload();
  await app.see('No memories yet');

  const headings = {
    health: 'Health',
    settings: 'Settings',
    'new-memory': 'New memory',
    import: 'Import',
    export: 'Export',
  };
  for (const [command, name] of Object.entries(headings)) {
    await page.evaluate(`command('${command}')`);
    await page.getByRole('heading', { name, exact: true }).first().waitFor();
    await app.press('Escape');
  }
  await page.evaluate(`command('back-up')`);
  await app.see('By you');
  await page.evaluate(`command('search')`);
  await page.locator('input[type=search]:focus').waitFor();
});
