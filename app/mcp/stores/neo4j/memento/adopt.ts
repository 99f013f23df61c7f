import type { Connection } from '../connection.ts';
import type { SetupOptions } from '../setup.ts';

export async function adoptMemento(connection: Connection, _options: SetupOptions): Promise<void> {
  await connection.run('MATCH (s:KeepsakeState) SET s.isReady = true');
}
