import { DAY_MS } from '../shared/limits.ts';
import { messageOf } from '../shared/errors.ts';
import type { Log } from './log.ts';
import type { Keepsake } from './open.ts';
import type { Services } from './services.ts';

interface Chore {
  name: string;
  firstAfterMs: number;
  everyMs: number;
  run(services: Services): Promise<void>;
}

const CHORES: Chore[] = [
  {
    // Also makes an idle process notice a change of settings.
    name: 'indexing',
    firstAfterMs: 0,
    everyMs: 5_000,
    async run({ graphIndexer, memoryIndexer }) {
      graphIndexer.wake();
      memoryIndexer.wake();
    },
  },
  {
    name: 'recall log',
    firstAfterMs: 3_000,
    everyMs: DAY_MS / 24,
    run: ({ activity, config }) => activity.erase({ before: Date.now() - config.settings.recallLogDays * DAY_MS }),
  },
];

/** Upkeep that every long-lived process takes part in, so it goes on with the window closed. Returns its stop. */
export function startBackgroundWork(keepsake: Keepsake, log: Log): () => void {
  const timers = new Map<Chore, NodeJS.Timeout>();
  const plan = (chore: Chore, afterMs: number) =>
    timers.set(chore, setTimeout(() => void perform(chore), afterMs).unref());

  async function perform(chore: Chore): Promise<void> {
    try {
      await keepsake.run((services) => chore.run(services));
    } catch (error) {
      log.debug({ chore: chore.name, cause: messageOf(error) }, 'background work failed and will be retried');
    }
    if (timers.has(chore)) plan(chore, chore.everyMs);
  }

  for (const chore of CHORES) plan(chore, chore.firstAfterMs);
  return () => {
    timers.forEach((timer) => clearTimeout(timer));
    timers.clear();
  };
}
