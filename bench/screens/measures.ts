// Each time is read from the page's own clock, at the frame after the one that first shows the result.
import type { Page } from 'playwright-core';

const KEY_GAP_MS = 100;
const MOVING_MS = 3_000;

const LIST_SETTLED = '[aria-busy=false] [role=option]';

/** Page scripts are text, since the TypeScript loader would add helpers to a function that the page lacks. */
const PAINTED = `(selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector)
    ? requestAnimationFrame(() => resolve(performance.now()))
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

export const instrument = (page: Page) =>
  page.addInitScript(`
    const painted = ${PAINTED};
    window.listPainted = painted('[role=option]');
    addEventListener('keydown', ({ timeStamp }) => {
      window.answered = new Promise((resolve) => setTimeout(resolve))
        .then(() => painted(window.awaited))
        .then((at) => at - timeStamp);
    }, true);`);

/** From the start of the navigation. */
export async function listPaint(page: Page, url: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(url);
  return page.evaluate<number>('listPainted');
}

/** From a key press until the selector matches. */
export async function afterKey(page: Page, key: string, selector: string): Promise<number> {
  await page.evaluate(`window.awaited = ${JSON.stringify(selector)}`);
  await page.keyboard.press(key);
  return page.evaluate<number>('answered');
}

/** Types at ten keys a second, and times the last. */
export async function search(page: Page, text: string, selector = LIST_SETTLED): Promise<number> {
  await page.getByRole('searchbox').fill('');
  await page.locator(LIST_SETTLED).first().waitFor();
  await page.evaluate(`window.awaited = 'body'`);
  await page.keyboard.type(text.slice(0, -1), { delay: KEY_GAP_MS });
  return afterKey(page, text.slice(-1), selector);
}

/** The gaps between frames, while `step` is run before each, until `isOver`. */
const frameGaps = (page: Page, step: string, isOver: string) =>
  page.evaluate<number[]>(`new Promise((resolve, reject) => {
    addEventListener('error', ({ message }) => reject(new Error(message + document.body.innerText)));
    const gaps = [];
    const started = performance.now();
    let last;
    requestAnimationFrame(function frame(now) {
      if (last) gaps.push(now - last);
      last = now;
      if (${isOver}) return resolve(gaps);
      ${step};
      requestAnimationFrame(frame);
    });
  })`);

/** Adds the processor time that the page's thread spent on each frame, which other programs barely affect. */
export async function withProcessorTime(page: Page, measure: (page: Page) => Promise<number[]>) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const seconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
  const before = await seconds();
  const gaps = await measure(page);
  const eachMs = (((await seconds()) - before) * 1_000) / gaps.length;
  await session.detach();
  return { gaps, eachMs };
}

const TIME_IS_UP = `now - started > ${MOVING_MS}`;

export const scrollingFrames = (page: Page) =>
  frameGaps(page, `document.querySelector('[role=listbox]').scrollTop += 60`, TIME_IS_UP);

export const layoutFrames = (page: Page) => frameGaps(page, '', `document.querySelector('[data-settled]')`);

export const zoomingFrames = (page: Page) =>
  frameGaps(
    page,
    `document.querySelector('canvas').dispatchEvent(new WheelEvent('wheel', {
      deltaY: gaps.length % 60 < 30 ? -20 : 20, clientX: 560, clientY: 400, bubbles: true, cancelable: true,
    }))`,
    TIME_IS_UP,
  );
