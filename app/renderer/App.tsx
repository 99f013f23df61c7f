import { useEffect } from 'react';
import { subscribe } from './api.ts';
import { Clients } from './features/clients/Clients.tsx';
import { Memories } from './features/memories/Memories.tsx';
import { useApp } from './store.ts';

export function App() {
  const { error, refresh } = useApp();
  useEffect(() => {
    void refresh();
    return subscribe((event) => {
      if (event.type === 'changed') void refresh();
    });
  }, [refresh]);
  return (
    <main>
      <h1>Keepsake</h1>
      {error && <p role="alert">{error}</p>}
      <Clients />
      <Memories />
    </main>
  );
}
