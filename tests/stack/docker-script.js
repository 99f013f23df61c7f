// Stands in for the `docker` program. SCRIPTED_DOCKER names the file of its state.
import { execFileSync } from 'node:child_process';
import { changeState, readState, recordCall } from './docker-state.js';

const { env } = process;
const args = process.argv.slice(2);
const state = readState(env.SCRIPTED_DOCKER);
recordCall(env.SCRIPTED_DOCKER, args);
if (args.includes('up') || args.includes('stop'))
  process.on('exit', () =>
    changeState(env.SCRIPTED_DOCKER, { containers: state.containers, passwords: state.passwords }),
  );

function fail(message) {
  console.error(message);
  process.exit(1);
}

const published = () => ({
  neo4j: { 7687: env.NEO4J_BOLT_PORT, 7474: env.NEO4J_HTTP_PORT },
  postgres: { 5432: env.PGPORT },
  qdrant: { 6333: env.QDRANT_PORT },
});

function up() {
  if (state.helper) execFileSync(state.helper);
  console.error(' Image postgres:16-alpine Pulling \n 0123456789ab Downloading [==>   ]  12.4MB/90MB');
  if (state.fault === 'pull-failed') fail('Error response from daemon: toomanyrequests: You have reached your limit');
  state.passwords ??= [env.NEO4J_PASSWORD, env.PGPASSWORD, env.QDRANT_API_KEY];
  state.containers = [];
  for (const [Service, ports] of Object.entries(published())) {
    console.error(` Container ${env.COMPOSE_PROJECT_NAME}-${Service}-1 Starting `);
    const refused = Object.values(ports).find((port) => state.fault === 'port-taken' || +port === state.reservedPort);
    if (refused) {
      fail(
        `Error response from daemon: Ports are not available: exposing port TCP 127.0.0.1:${refused} -> 0.0.0.0:0: ` +
          'bind: An attempt was made to access a socket in a way forbidden by its access permissions.',
      );
    }
    const Health = state.fault === 'unhealthy' && Service === 'neo4j' ? 'unhealthy' : 'healthy';
    const Publishers = Object.entries(ports).map(([inside, port]) => ({ TargetPort: +inside, PublishedPort: +port }));
    state.containers.push({ Service, State: 'running', Health, Publishers });
  }
  if (state.fault === 'unhealthy') fail(`container ${env.COMPOSE_PROJECT_NAME}-neo4j-1 is unhealthy`);
}

function compose() {
  if (state.fault === 'no-compose') fail("docker: 'compose' is not a docker command.");
  if (args.includes('version')) console.log(state.composeVersion);
  else if (args.includes('up')) up();
  else if (args.includes('logs')) console.log(`postgres-1 | ready\nneo4j-1 | NEO4J_AUTH is ${env.NEO4J_PASSWORD}`);
  else if (args.includes('stop')) {
    state.containers = state.containers.map(({ Service }) => ({ Service, State: 'exited', Publishers: null }));
  } else if (args.includes('ps')) {
    const lines = state.composeVersion < '2.21' ? [state.containers] : state.containers;
    for (const line of lines) console.log(JSON.stringify(line));
  } else fail(`The script does not know: ${args.join(' ')}`);
}

if (args[0] === 'context')
  console.log(state.fault === 'remote-engine' ? 'ssh://me@far.invalid' : 'unix:///docker.sock');
else if (state.fault === 'not-running') fail('Cannot connect to the Docker daemon. Is the docker daemon running?');
else if (state.fault === 'no-permission') fail('permission denied while trying to connect to the Docker daemon socket');
else if (args[0] === 'version') console.log('28.2.2');
else if (args[0] === 'volume') console.log(state.passwords ? 'postgres-data' : '');
else compose();
