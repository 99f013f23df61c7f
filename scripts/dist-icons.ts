// Draws resources/icons from the SVG files beside it. The results are committed, so that building needs no browser.
import { readFileSync } from 'node:fs';
import { launchChromium } from '../tests/support/chromium.ts';

const ALERT = '.well { display: none } .alert { display: inline }';
const TRAY_STYLES = {
  tray: 'svg { color: #e59a2f }',
  'tray-alert': `svg { color: #e5484d } ${ALERT}`,
  trayTemplate: '',
  'tray-alertTemplate': ALERT,
};

const browser = await launchChromium();
const page = await browser.newPage();

async function draw(source: string, name: string, size: number, style = ''): Promise<void> {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(
    `<style>* { margin: 0 } svg { display: block } ${style}</style>${readFileSync(source, 'utf8')}`,
  );
  await page.screenshot({ path: `resources/icons/${name}.png`, omitBackground: true });
}

await draw('resources/icon.svg', 'icon', 1024);
for (const [name, style] of Object.entries(TRAY_STYLES)) {
  await draw('resources/tray.svg', name, 16, style);
  await draw('resources/tray.svg', `${name}@2x`, 32, style);
}
await browser.close();
