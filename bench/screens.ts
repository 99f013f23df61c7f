// How quick the screens are in Chromium, with many memories behind them and a large graph drawn.
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { MOST_GRAPH_NODES } from '../app/shared/operations/sizes.ts';
import { launchChromium } from '../tests/support/chromium.ts';
import { makeHome } from '../tests/support/home.ts';
import { startUi } from '../tests/support/ui.ts';
import { fillScreens } from './screens/fill.ts';
import {
  afterKey,
  instrument,
  layoutFrames,
  listPaint,
  scrollingFrames,
  search,
  withProcessorTime,
  zoomingFrames,
} from './screens/measures.ts';
import { note, question } from './speed/corpus.ts';
import { range } from './speed/fill.ts';
import { summarise } from './speed/measure.ts';

const LOADS = 5;
const SEARCHES = 20;
const QUESTIONS = 3;
/** Long enough for what a page asks for after its first paint. */
const REST_MS = 1_500;

async function each(count: number, measure: (round: number) => Promise<number>): Promise<number[]> {
  const samples = [];
  for (const round of range(count)) samples.push(await measure(round));
  return samples;
}

function report(what: string, samples: number[], target?: number, remark = ''): void {
  const { p50, p95 } = summarise(samples);
  const verdict = target ? `${p95 <= target ? 'within' : 'OVER'} ${target} ms` : remark;
  console.log(`| ${what} | ${samples.length} | ${p50.toFixed(0)} | ${p95.toFixed(0)} | ${verdict} |`);
}

async function reportFrames(what: string, page: Page, frames: (page: Page) => Promise<number[]>): Promise<void> {
  const { gaps, eachMs } = await withProcessorTime(page, frames);
  report(`Frame while ${what}`, gaps, undefined, `${eachMs.toFixed(0)} ms of processor time each`);
}

/** One to three words of a stored note, the last of them perhaps half typed. */
function typedText(round: number): string {
  const text = note(round * 97)
    .split(' ')
    .slice(3 - (round % 3), 4)
    .join(' ')
    .toLowerCase();
  return round % 2 === 0 ? text : text.slice(0, -1);
}

async function measure(page: Page, url: string): Promise<void> {
  await instrument(page);
  console.log('| Milliseconds | Samples | p50 | p95 | |\n|---|---|---|---|---|');
  const load = () => listPaint(page, url).finally(() => page.waitForTimeout(REST_MS));
  report('List painted, first load', await each(1, load), 1_000);
  report('List painted, later loads', await each(LOADS, load), 1_000);
  await reportFrames('the list scrolls', page, scrollingFrames);
  report('Matching words, after the last key', await each(SEARCHES, (round) => search(page, typedText(round))), 200);
  const byMeaning = (round: number) => search(page, question(round), '[aria-busy=false] .list-group');
  report('Matches by meaning, after the last key', await each(QUESTIONS, byMeaning));

  await page.getByRole('searchbox').blur();
  report('Review opened', [await afterKey(page, '3', '[aria-label="To review"] [role=option]')]);
  await page.waitForTimeout(REST_MS);
  report('Activity opened', [await afterKey(page, '4', 'article')]);
  report('Graph opened', [await afterKey(page, '2', '[aria-label=Entities] [role=option]')]);
  await page.getByRole('button', { name: 'Draw more' }).click();
  await page.getByRole('img', { name: `${MOST_GRAPH_NODES.toLocaleString('en')} entities` }).waitFor();
  await reportFrames(`${MOST_GRAPH_NODES} nodes are laid out`, page, layoutFrames);
  await reportFrames(`${MOST_GRAPH_NODES} nodes are zoomed`, page, zoomingFrames);
}

const { values } = parseArgs({ options: { size: { type: 'string', default: '100000' } } });
const size = Number(values.size);
if (!Number.isInteger(size) || size < 1_000) throw new Error('--size must be a whole number, at least 1000.');

const home = makeHome({ realModel: true, settings: { onboarded: true, backupSchedule: 'off' } });
try {
  console.error(`Storing ${size.toLocaleString('en')} memories…`);
  await fillScreens(home, size, MOST_GRAPH_NODES);
  const [ui, browser] = await Promise.all([startUi(home), launchChromium()]);
  try {
    await measure(await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: 'en' }), ui.url);
    console.log(`\n${size.toLocaleString('en')} memories. Load average: ${loadavg()[0]?.toFixed(1)}.`);
  } finally {
    await Promise.all([browser.close(), ui.stop()]);
  }
} finally {
  home.remove();
}
