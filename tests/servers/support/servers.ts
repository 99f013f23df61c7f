// Starts the servers that a run needs, or takes those that the environment names.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Secrets, SettingsPatch } from '../../../app/shared/settings.ts';
import { hasOpenApi, NO_OPENAPI } from '../../qdrant/stand-in/openapi.ts';
import { startQdrant } from '../../qdrant/stand-in/server.ts';
import { startNeo4j } from './neo4j.ts';
import { findPostgres, NO_POSTGRES, startPostgres } from './postgres.ts';

export interface Backend {
  settings: SettingsPatch;
  secrets: Secrets;
  stop(): Promise<void>;
}

const { env } = process;
const leaveRunning = async () => {};

/** Only a KEEPSAKE_TEST_ name will do, since the tests wipe what they are given. */
function namedNeo4j(): Backend | undefined {
  if (!env.KEEPSAKE_TEST_NEO4J_URI) return undefined;
  const neo4j = {
    uri: env.KEEPSAKE_TEST_NEO4J_URI,
    username: env.KEEPSAKE_TEST_NEO4J_USERNAME,
    database: env.KEEPSAKE_TEST_NEO4J_DATABASE,
  };
  const secrets = { neo4jPassword: env.KEEPSAKE_TEST_NEO4J_PASSWORD };
  return { settings: { storage: { graph: 'neo4j' }, neo4j }, secrets, stop: leaveRunning };
}

function namedPostgres(): Backend | undefined {
  if (!env.KEEPSAKE_TEST_POSTGRES_URL) return undefined;
  const url = new URL(env.KEEPSAKE_TEST_POSTGRES_URL);
  const postgres = {
    host: url.hostname,
    port: Number(url.port || 5432),
    user: decodeURIComponent(url.username),
    database: decodeURIComponent(url.pathname.slice(1)),
    schema: 'keepsake_test',
    tls: /^(require|verify)/.test(url.searchParams.get('sslmode') ?? ''),
  };
  const secrets = { postgresPassword: decodeURIComponent(url.password) };
  return { settings: { storage: { memories: 'postgres' }, postgres }, secrets, stop: leaveRunning };
}

/** Any Qdrant will do, since the run keeps to collections of its own and then removes them. */
function namedQdrant(): Backend | undefined {
  const { QDRANT_URL: url, QDRANT_API_KEY: qdrantApiKey } = env;
  if (!url) return undefined;
  const collection = `keepsake-test-${randomUUID()}`;
  const listing = `${url.replace(/\/+$/, '')}/collections`;
  const headers: Record<string, string> = qdrantApiKey ? { 'api-key': qdrantApiKey } : {};
  return {
    settings: { storage: { vectors: 'qdrant' }, qdrant: { url, collection } },
    secrets: { qdrantApiKey },
    async stop() {
      const { result } = await (await fetch(listing, { headers })).json();
      for (const { name } of result.collections) {
        if (name.startsWith(collection)) await fetch(`${listing}/${name}`, { method: 'DELETE', headers });
      }
    },
  };
}

function qdrantStandIn(): Promise<Backend> {
  if (!hasOpenApi()) console.warn(NO_OPENAPI);
  return startQdrant();
}

/** Under CI a server that cannot be had fails the run. Elsewhere its part runs on the embedded store. */
export function missing(reason: string): undefined {
  if (env.CI === 'true') throw new Error(reason);
  console.warn(`Left out: ${reason}`);
}

export const canStartNeo4j = (): true | undefined =>
  spawnSync('java', ['-version']).status === 0 || missing('Neo4j needs Java 17 or later, and Maven. Install them.');

const STARTERS: Record<string, () => Promise<Backend | undefined>> = {
  neo4j: async () => namedNeo4j() ?? (canStartNeo4j() && startNeo4j()),
  postgres: async () => namedPostgres() ?? (findPostgres() ? startPostgres() : missing(NO_POSTGRES)),
  qdrant: async () => namedQdrant() ?? qdrantStandIn(),
};

function together(backends: Backend[]): Backend {
  const storage = Object.assign({}, ...backends.map(({ settings }) => settings.storage));
  return {
    settings: Object.assign({}, ...backends.map(({ settings }) => settings), { storage }),
    secrets: Object.assign({}, ...backends.map(({ secrets }) => secrets)),
    async stop() {
      const stopping = backends.map((backend) => backend.stop());
      await Promise.allSettled(stopping);
      await Promise.all(stopping);
    },
  };
}

/** All of them, or those listed in KEEPSAKE_TEST_SERVERS. */
export async function startServers(): Promise<Backend> {
  const names = env.KEEPSAKE_TEST_SERVERS?.split(',').filter((name) => name !== 'none') ?? Object.keys(STARTERS);
  const outcomes = await Promise.allSettled(
    names.map(async (name) => {
      if (!STARTERS[name]) throw new Error(`KEEPSAKE_TEST_SERVERS takes ${Object.keys(STARTERS).join(', ')} or none.`);
      return STARTERS[name]();
    }),
  );
  const started = together(outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' && outcome.value) || []));
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  if (!failure) return started;
  await started.stop();
  throw failure.reason;
}
