import type { ClientStatus } from '../../../shared/operations/clients.ts';
import { useApp } from '../../store.ts';

function noteOn({ state, installed, problem, beforeConnecting, afterConnecting }: ClientStatus): string {
  if (problem) return problem.message;
  if (state === 'connected') return `Connected. ${afterConnecting}`;
  if (state === 'configured') return 'Set up, but not tested yet.';
  return installed ? (beforeConnecting ?? 'Not connected.') : 'Not found on this computer.';
}

function ClientRow({ client }: { client: ClientStatus }) {
  const setConnected = useApp((app) => app.setConnected);
  const hasEntry = client.state === 'connected' || client.state === 'configured';
  const action = hasEntry ? 'Disconnect' : client.problem ? 'Repair' : 'Connect';
  return (
    <li>
      <span>
        {client.name} <small>{noteOn(client)}</small>
      </span>
      <button aria-label={`${action} ${client.name}`} onClick={() => void setConnected(client.id, !hasEntry)}>
        {action}
      </button>
    </li>
  );
}

export function Clients() {
  const clients = useApp((app) => app.clients);
  return (
    <section aria-labelledby="clients">
      <h2 id="clients">Clients</h2>
      <ul>
        {clients.map((client) => (
          <ClientRow key={client.id} client={client} />
        ))}
      </ul>
    </section>
  );
}
