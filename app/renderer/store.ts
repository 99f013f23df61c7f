import { create } from 'zustand';
import type { ClientId } from '../shared/clients.ts';
import { messageOf } from '../shared/errors.ts';
import type { OutputOf } from '../shared/operations/index.ts';
import { call } from './api.ts';

interface AppState {
  clients: OutputOf<'clients.list'>;
  memories: OutputOf<'memories.search'> | null;
  query: string;
  error: string | null;
  refresh: () => Promise<void>;
  search: (query: string) => Promise<void>;
  forget: (id: string) => Promise<void>;
  setConnected: (client: ClientId, connected: boolean) => Promise<void>;
}

export const useApp = create<AppState>((set, get) => {
  const showError = (error: unknown) => set({ error: messageOf(error) });
  const act = (action: Promise<unknown>) => action.then(() => set({ error: null }), showError);
  return {
    clients: [],
    memories: null,
    query: '',
    error: null,
    async refresh() {
      const listing = call('clients.list', {}).then((clients) => set({ clients }), showError);
      await Promise.all([listing, get().search(get().query)]);
    },
    async search(query) {
      set({ query });
      await call('memories.search', { query }).then(
        (memories) => query === get().query && set({ memories }),
        showError,
      );
    },
    forget: (id) => act(call('memories.forget', { id })),
    setConnected: (client, connected) => act(call(connected ? 'clients.connect' : 'clients.disconnect', { client })),
  };
});
