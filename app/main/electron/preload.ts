import { contextBridge, ipcRenderer } from 'electron';
import type { AppEvent, Bridge } from '../../shared/operations/events.ts';
import { CALL_CHANNEL, EVENT_CHANNEL } from './channels.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  subscribe(listener) {
    // The first argument would hand the page all of ipcRenderer.
    const forward = (_source: unknown, event: AppEvent) => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, forward);
    ipcRenderer.send(EVENT_CHANNEL);
    return () => void ipcRenderer.off(EVENT_CHANNEL, forward);
  },
};

contextBridge.exposeInMainWorld('keepsake', bridge);
