// The settings and secrets that point Keepsake at the stack.
import { isDeepStrictEqual } from 'node:util';
import type { Home } from '../../mcp/config/home.ts';
import { patchSettings, readSecrets, readSettings, saveSecrets, saveSettings } from '../../mcp/config/settings-file.ts';
import { KeepsakeError } from '../../shared/errors.ts';
import type { Secrets, Settings, SettingsPatch } from '../../shared/settings.ts';
import { readVariables, type StackVariables } from './variables.ts';

export const LOOPBACK = '127.0.0.1';

export interface Target {
  settings: SettingsPatch;
  secrets: Secrets;
}

const SERVERS = [
  { name: 'neo4j', part: 'graph', secret: 'neo4jPassword' },
  { name: 'postgres', part: 'memories', secret: 'postgresPassword' },
  { name: 'qdrant', part: 'vectors', secret: 'qdrantApiKey' },
] as const;

const connectionsOf = (variables: StackVariables): Target => ({
  settings: {
    neo4j: { uri: `bolt://${LOOPBACK}:${variables.NEO4J_BOLT_PORT}`, username: 'neo4j', database: 'neo4j' },
    postgres: {
      host: LOOPBACK,
      port: variables.PGPORT,
      user: variables.PGUSER,
      database: variables.PGDATABASE,
      tls: false,
    },
    qdrant: { url: `http://${LOOPBACK}:${variables.QDRANT_PORT}` },
  },
  secrets: {
    neo4jPassword: variables.NEO4J_PASSWORD,
    postgresPassword: variables.PGPASSWORD,
    qdrantApiKey: variables.QDRANT_API_KEY,
  },
});

/** What a move to the stack switches to. It holds secrets, so it stays in the back end. */
export function stackTarget(home: Home): Target {
  const variables = readVariables(home);
  if (!variables) throw new KeepsakeError('NOT_FOUND', 'The Docker stack has never been started. Start it first.');
  const { settings, secrets } = connectionsOf(variables);
  const storage = { graph: 'neo4j', memories: 'postgres', vectors: 'qdrant', managed: true } as const;
  return { settings: { ...settings, storage }, secrets };
}

export const usesStack = ({ storage }: Settings): boolean =>
  storage.managed && SERVERS.some(({ part }) => storage[part] !== 'sqlite');

/** The stack's passwords as the secrets file has them, for when its own file is lost. */
export function secretsOfStack(home: Home): Secrets {
  const { storage } = readSettings(home);
  const secrets = readSecrets(home);
  const inUse = SERVERS.filter(({ part }) => storage.managed && storage[part] !== 'sqlite');
  return Object.fromEntries(inUse.map(({ secret }) => [secret, secrets[secret]]));
}

/**
 * Saves the stack's addresses and passwords where running servers read them. It does not switch storage, and leaves
 * alone whatever is set for a server of the person's own.
 */
export function publishConnections(home: Home, variables: StackVariables): void {
  const [settings, secrets] = [readSettings(home), readSecrets(home)];
  const stack = connectionsOf(variables);
  const change: Target = { settings: {}, secrets: {} };
  for (const { name, part, secret } of SERVERS) {
    const isInUse = settings.storage[part] !== 'sqlite';
    const isFree = isInUse ? settings.storage.managed : !secrets[secret];
    if (!isFree && secrets[secret] !== stack.secrets[secret]) continue;
    Object.assign(change.settings, { [name]: stack.settings[name] });
    change.secrets[secret] = stack.secrets[secret];
  }
  if (!isDeepStrictEqual(patchSettings(settings, change.settings), settings)) saveSettings(home, change.settings);
  if (!isDeepStrictEqual({ ...secrets, ...change.secrets }, secrets)) saveSecrets(home, change.secrets);
}
