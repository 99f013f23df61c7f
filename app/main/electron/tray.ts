import { join } from 'node:path';
import { Menu, Tray } from 'electron';
import type { Bridge, MenuCommand } from '../../shared/operations/events.ts';
import type { OutputOf } from '../../shared/operations/index.ts';

const CHECK_EVERY_MS = 5 * 60_000;

/** The names of whatever needs the person's attention. */
async function findTrouble(backend: Pick<Bridge, 'call'>): Promise<string[]> {
  const reply = await backend.call('health.check', {});
  if (!reply.ok) return ['The back end'];
  const { checks } = reply.value as OutputOf<'health.check'>;
  // A warning needs no haste, so it waits for the Health screen.
  return checks.filter(({ state }) => state === 'failed').map(({ name }) => name);
}

function iconFor(isWell: boolean): string {
  // macOS recolours an image whose name ends in Template to suit the menu bar.
  const name = `tray${isWell ? '' : '-alert'}${process.platform === 'darwin' ? 'Template' : ''}.png`;
  return join(import.meta.dirname, 'icons', name);
}

function summarise([first, ...others]: string[]): string {
  if (!first) return 'Everything is working';
  return others.length === 0 ? `${first} needs attention` : `${first} and ${others.length} more need attention`;
}

/** Gives the function that checks again. */
export function createTray(backend: Pick<Bridge, 'call'>, show: (command?: MenuCommand) => void): () => Promise<void> {
  const tray = new Tray(iconFor(true));
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => show());

  function display(summary: string): void {
    tray.setToolTip(`Keepsake: ${summary}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Keepsake', click: () => show() },
        { label: summary, click: () => show('health') },
        { type: 'separator' },
        { label: 'Search Memories', click: () => show('search') },
        { label: 'Back Up Now', click: () => show('back-up') },
        { type: 'separator' },
        { role: 'quit' },
      ]),
    );
  }

  async function check(): Promise<void> {
    const trouble = await findTrouble(backend);
    tray.setImage(iconFor(trouble.length === 0));
    display(summarise(trouble));
  }

  display('Checking…');
  void check();
  setInterval(() => void check(), CHECK_EVERY_MS).unref();
  return check;
}
