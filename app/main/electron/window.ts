import { join } from 'node:path';
import { BrowserWindow, ipcMain, nativeTheme } from 'electron';
import type { AppEvent, MenuCommand } from '../../shared/operations/events.ts';
import { EVENT_CHANNEL } from './channels.ts';
import { editMenuFor } from './menu.ts';
import { APP_URL, isFromApp } from './security.ts';

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    name: 'main',
    windowStatePersistence: true,
    title: 'Keepsake',
    icon: join(import.meta.dirname, 'icons', 'icon.png'),
    width: 1200,
    height: 800,
    minWidth: 760,
    minHeight: 520,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#161618' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: process.platform === 'darwin',
    },
  });
  window.webContents.on('context-menu', (_event, target) => editMenuFor(target)?.popup({ window }));
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
  // This rejects when the window is closed while it loads.
  window.loadURL(APP_URL).catch(() => {});
  return window;
}

/** The one window. It is destroyed when closed, so that the app is light while it waits in the tray. */
export function manageWindow(onListening: (isListening: boolean) => void) {
  let window: BrowserWindow | undefined;
  let isListening = false;
  let heldCommand: MenuCommand | undefined;

  const send = (event: AppEvent) => window?.webContents.send(EVENT_CHANNEL, event);

  function setListening(value: boolean): void {
    isListening = value;
    onListening(value);
  }

  function passOnCommand(): void {
    if (!heldCommand || !isListening) return;
    send({ type: 'command', command: heldCommand });
    heldCommand = undefined;
  }

  ipcMain.on(EVENT_CHANNEL, (event) => {
    if (!isFromApp(event)) return;
    setListening(true);
    passOnCommand();
  });

  return {
    send,
    current: () => window,
    /** A command waits until the page has subscribed. */
    show: (command?: MenuCommand): void => {
      window ??= createWindow().once('closed', () => {
        window = undefined;
        setListening(false);
      });
      if (window.isMinimized()) window.restore();
      window.show();
      heldCommand = command;
      passOnCommand();
    },
  };
}
