// The Neo4j that the whole run shares. Starting another for each file would take longer than its tests.
import { settingsSchema } from '../../../app/shared/settings.ts';
import { queryNeo4j } from '../support/neo4j.ts';

const backend = JSON.parse(process.env.KEEPSAKE_TEST_BACKEND ?? '{}');
const { neo4j } = settingsSchema.parse({ neo4j: backend.settings?.neo4j });

export const hasNeo4j: boolean = backend.settings?.storage?.graph === 'neo4j';

export const target = {
  uri: neo4j.uri,
  username: neo4j.username,
  database: neo4j.database,
  password: String(backend.secrets?.neo4jPassword),
};

/** Puts a home's graph there, and nothing else. */
export const onNeo4j = {
  settings: { storage: { graph: 'neo4j' as const }, neo4j },
  secrets: { neo4jPassword: target.password },
};

/** As a Memento config block names it. */
export const variables = {
  NEO4J_URI: target.uri,
  NEO4J_USERNAME: target.username,
  NEO4J_PASSWORD: target.password,
  NEO4J_DATABASE: target.database,
};

export const query = (cypher: string, parameters = {}) => queryNeo4j(target, cypher, parameters);

/** Leaves the database as if Keepsake had never met it, but for its empty indexes. */
export const forgetKeepsake = () =>
  query(`MATCH (n) WHERE any(label IN labels(n) WHERE label STARTS WITH 'Keepsake') DETACH DELETE n`);

export const vectorIndexes = () =>
  query(`SHOW VECTOR INDEXES YIELD name, labelsOrTypes, options
         RETURN name, labelsOrTypes[0] AS label, options.indexConfig.\`vector.dimensions\` AS dimensions ORDER BY name`);

export async function dropVectorIndexes(): Promise<void> {
  for (const { name } of await vectorIndexes()) await query(`DROP INDEX \`${name.replaceAll('`', '``')}\``);
}
