import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeEach, expect, onTestFinished } from 'vitest';
import { findChromium, launchChromium, NO_CHROMIUM } from './chromium.ts';
import type { ScratchHome } from './home.ts';
import { startUi, type Ui, type UiOptions } from './ui.ts';

/** A `keepsake ui` that is stopped when the test ends. */
export async function testUi(home: ScratchHome, options?: UiOptions): Promise<Ui> {
  const ui = await startUi(home, options);
  onTestFinished(async () => {
    await ui.stop();
  });
  return ui;
}

/**
 * One Chromium for a whole test file. Without one its tests skip, except under CI, where they fail.
 * Gives the function that opens a page; an uncaught error or a breach of the content policy there fails the test.
 */
export function sharedBrowser(): (url: string, options?: BrowserContextOptions) => Promise<Page> {
  let browser: Browser | undefined;
  beforeEach(async ({ skip }) => {
    skip(!findChromium() && process.env.CI !== 'true', NO_CHROMIUM);
    browser ??= await launchChromium();
  });
  afterAll(() => browser?.close());

  return async (url, options) => {
    const page = await browser!.newPage(options);
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) errors.push(message.text());
    });
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}
