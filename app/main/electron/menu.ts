import { app, Menu, type ContextMenuParams, type MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '../../shared/operations/events.ts';

const separator: Item = { type: 'separator' };

export function applicationMenu(show: (command: MenuCommand) => void): Menu {
  const isMac = process.platform === 'darwin';
  const item = (label: string, command: MenuCommand, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => show(command),
  });
  const only = (condition: boolean, ...items: Item[]) => (condition ? items : []);
  const settings = item('Settings…', 'settings', 'CmdOrCtrl+,');

  return Menu.buildFromTemplate([
    ...only(isMac, {
      label: app.name,
      submenu: [
        { role: 'about' },
        separator,
        settings,
        separator,
        { role: 'hide' },
        { role: 'hideOthers' },
        separator,
        { role: 'quit' },
      ],
    }),
    {
      label: 'File',
      submenu: [
        item('New Memory', 'new-memory', 'CmdOrCtrl+N'),
        item('Search Memories', 'search', 'CmdOrCtrl+F'),
        separator,
        item('Import…', 'import'),
        item('Export…', 'export'),
        item('Back Up Now', 'back-up'),
        separator,
        { role: 'close' },
        ...only(!isMac, settings, { role: 'quit' }),
      ],
    },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        separator,
        { role: 'togglefullscreen' },
        ...only(!app.isPackaged, { role: 'reload' }, { role: 'toggleDevTools' }),
      ],
    },
    ...only(isMac, { role: 'windowMenu' }),
    { role: 'help', submenu: [item('Check Health', 'health'), ...only(!isMac, { role: 'about' })] },
  ]);
}

/** Electron has no right-click menu of its own. */
export function editMenuFor({ isEditable, selectionText }: ContextMenuParams): Menu | undefined {
  if (isEditable)
    return Menu.buildFromTemplate([{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }]);
  return selectionText ? Menu.buildFromTemplate([{ role: 'copy' }]) : undefined;
}
