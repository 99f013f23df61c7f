// Stands in for the `electron` module. The back end that it forks is the real one, in a real process.
import { fork, type ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { vi } from 'vitest';

const emitter = <T extends object>(members: T) => Object.assign(new EventEmitter(), members);

export function makeElectron(userHome: string) {
  const children: ChildProcess[] = [];
  const windows: BrowserWindow[] = [];
  const trays: Tray[] = [];
  const ipcHandlers = new Map<string, (...args: any[]) => unknown>();
  const page = { url: '' };
  const sender = () => ({ senderFrame: { url: page.url } });

  const ipcMain = emitter({ handle: (channel: string, handler: () => unknown) => ipcHandlers.set(channel, handler) });
  const ipcRenderer = emitter({
    invoke: async (channel: string, ...args: unknown[]) =>
      ipcHandlers.get(channel)!(sender(), ...structuredClone(args)),
    send: (channel: string) => ipcMain.emit(channel, sender()),
  });

  const app = emitter({
    name: 'Keepsake',
    isPackaged: false,
    setPath: vi.fn(),
    getPath: (name: string) => join(userHome, name),
    getAppPath: () => '/my apps/100% keepsake',
    requestSingleInstanceLock: vi.fn(() => true),
    whenReady: () => Promise.resolve(),
    getLoginItemSettings: vi.fn(() => ({ wasOpenedAtLogin: false })),
    setLoginItemSettings: vi.fn(),
    isInApplicationsFolder: vi.fn(() => true),
    moveToApplicationsFolder: vi.fn(() => true),
    quit: vi.fn(),
    exit: vi.fn(),
  });

  class BrowserWindow extends EventEmitter {
    webContents = emitter({
      send: (channel: string, event: unknown) => ipcRenderer.emit(channel, { sender: ipcRenderer }, event),
      setWindowOpenHandler: vi.fn(),
    });
    show = vi.fn();
    restore = vi.fn();
    reload = vi.fn();
    isMinimized = vi.fn(() => false);
    loadURL = async (url: string) => void (page.url = url);
    constructor(readonly options: Electron.BrowserWindowConstructorOptions) {
      super();
      windows.push(this);
      app.emit('web-contents-created', {}, this.webContents);
    }
  }

  class Tray extends EventEmitter {
    toolTip = '';
    menu: any[] = [];
    constructor(public image: string) {
      super();
      trays.push(this);
    }
    setImage = (image: string) => (this.image = image);
    setToolTip = (toolTip: string) => (this.toolTip = toolTip);
    setContextMenu = (menu: any[]) => (this.menu = menu);
  }

  function forkUtility(script: string, args: string[], { env }: Electron.ForkOptions) {
    const execArgv = ['--import', new URL('parent-port.js', import.meta.url).href];
    const child = fork(script, args, { env, execArgv, serialization: 'advanced' });
    children.push(child);
    // Electron drops a message to a process that has died.
    return Object.assign(child, { postMessage: (message: object) => child.send(message, () => {}) });
  }

  const module = {
    app,
    BrowserWindow,
    Tray,
    ipcMain,
    ipcRenderer,
    contextBridge: { exposeInMainWorld: vi.fn() },
    Menu: { buildFromTemplate: (template: unknown) => template, setApplicationMenu: vi.fn() },
    dialog: { showOpenDialog: vi.fn(), showSaveDialog: vi.fn(), showMessageBox: vi.fn(), showErrorBox: vi.fn() },
    shell: { showItemInFolder: vi.fn(), openExternal: vi.fn() },
    nativeTheme: { themeSource: 'system', shouldUseDarkColors: false },
    protocol: { registerSchemesAsPrivileged: vi.fn(), handle: vi.fn() },
    session: {
      defaultSession: {
        setPermissionRequestHandler: vi.fn(),
        setPermissionCheckHandler: vi.fn(),
        setSpellCheckerLanguages: vi.fn(),
      },
    },
    utilityProcess: { fork: forkUtility },
  };
  return { ...module, module, children, windows, trays, page };
}
export type ElectronDouble = ReturnType<typeof makeElectron>;
