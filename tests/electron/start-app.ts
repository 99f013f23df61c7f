import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, vi } from 'vitest';
import type { AppEvent, Bridge } from '../../app/shared/operations/events.ts';
import { CHECKOUT, type ScratchHome } from '../support/home.ts';
import { until } from '../support/until.ts';
import { makeElectron, type ElectronDouble } from './double.ts';

const CLIENT_FOLDER_VARIABLES = [
  'XDG_CONFIG_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'COPILOT_HOME',
  'GEMINI_CLI_HOME',
];

/** Runs the built preload script as the sandbox would: with `require('electron')` and nothing else of Node. */
function loadPreload(electron: ElectronDouble): Bridge {
  const require = (name: string) => (expect(name).toBe('electron'), electron.module);
  runInNewContext(readFileSync(join(CHECKOUT, 'dist', 'preload.cjs'), 'utf8'), { require });
  return electron.contextBridge.exposeInMainWorld.mock.calls[0]![1];
}

/** Loads the built main bundle under the double. `prepare` can change the double first. */
export async function startApp(home: ScratchHome, prepare?: (electron: ElectronDouble) => void) {
  const electron = makeElectron(home.scratch);
  const { app, children } = electron;
  const platform = process.platform;
  for (const name of CLIENT_FOLDER_VARIABLES) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(home.env)) vi.stubEnv(name, value);

  async function quit(): Promise<void> {
    if (app.emit('will-quit', { preventDefault() {} })) await until('the app exits', () => app.exit.mock.calls.length);
    await until('the back end ends', () => children.every((child) => child.exitCode !== null || child.signalCode));
  }
  onTestFinished(async () => {
    await quit();
    vi.unstubAllEnvs();
    Object.defineProperty(process, 'platform', { value: platform });
  });

  prepare?.(electron);
  vi.resetModules();
  vi.doMock('electron', () => electron.module);
  await import(join(CHECKOUT, 'dist', 'electron-main.js'));
  await new Promise(setImmediate);

  const bridge = loadPreload(electron);
  function listen(): AppEvent[] {
    const events: AppEvent[] = [];
    bridge.subscribe((...received) => events.push(...received));
    return events;
  }
  return { ...electron, bridge, listen, quit };
}

/** Until the test ends. */
export const pretendPlatform = (value: NodeJS.Platform) => Object.defineProperty(process, 'platform', { value });
