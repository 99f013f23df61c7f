// What can go wrong with Docker, each with its remedy.
import { KeepsakeError } from '../../shared/errors.ts';
import type { StackProblem } from '../../shared/operations/stack.ts';

const DOCS = 'https://docs.docker.com';

export class StackError extends KeepsakeError {
  readonly problem: StackProblem;

  constructor(kind: StackProblem['kind'], cause: string, remedy: string, link: string | null = null) {
    super('DEPENDENCY_UNAVAILABLE', `${cause} ${remedy}`);
    this.problem = { kind, cause, remedy, link };
  }
}

export const notInstalled = (named?: string) =>
  new StackError(
    'not-installed',
    named ? `There is no Docker at ${named}, where KEEPSAKE_DOCKER points.` : 'Docker is not installed.',
    'Install Docker Desktop or Docker Engine. If it is in an unusual place, set KEEPSAKE_DOCKER to its path.',
    `${DOCS}/get-started/get-docker/`,
  );

const notRunning = (cause = 'Docker is installed but not running.') =>
  new StackError(
    'not-running',
    cause,
    'Open Docker Desktop, or on Linux run "sudo systemctl start docker", and try again.',
    `${DOCS}/engine/daemon/start/`,
  );

export const notAnswering = () => notRunning('Docker did not answer in time.');

const noPermission = () =>
  new StackError(
    'no-permission',
    'Your account is not allowed to use Docker.',
    'Add it to the "docker" group ("docker-users" on Windows), then sign out and in again.',
    `${DOCS}/engine/install/linux-postinstall/`,
  );

export const noCompose = () =>
  new StackError(
    'no-compose',
    'Docker Compose is missing, or older than 2.17.',
    'Update Docker Desktop, or install the Compose plug-in.',
    `${DOCS}/compose/install/`,
  );

export const remoteEngine = () =>
  new StackError(
    'remote-engine',
    'Docker is set to run containers on another computer, so your memories would go there.',
    'Unset DOCKER_HOST, or switch to a local engine with "docker context use".',
    `${DOCS}/engine/manage-resources/contexts/`,
  );

export const portTaken = (port?: number) =>
  new StackError(
    'port-taken',
    port ? `Port ${port} is taken or reserved, and so are the next ones tried.` : 'Docker could not open a port.',
    'Quit the program that holds it, or restart Docker, and start again.',
  );

export const unhealthy = (cause: string) =>
  new StackError(
    'unhealthy',
    cause,
    'Restart the stack. If it happens again, read its logs, and see that Docker has 3 GB of memory and free disk space.',
  );

export const lostPasswords = (project: string, file: string) =>
  new StackError(
    'lost-passwords',
    `Docker still has the data of an earlier stack, but its passwords were in ${file}, which is gone.`,
    `Put that file back. Or, to start empty, delete the containers and volumes named ${project} in Docker.`,
  );

export const otherProblem = (said: string) =>
  new StackError('other', `Docker failed. ${said}`.trim(), 'Restart Docker and try again.');

const DENIED = /permission denied.*(?:docker|\.sock)|\.sock.*permission denied|pipe.*access is denied/i;
const UNREACHABLE =
  /cannot connect to the docker|failed to connect to the docker|daemon (?:is not )?running|error during connect|docker desktop is (?:manually paused|unable to start)/i;
const BIND_REFUSED = /port is already allocated|address already in use|ports are not available|bind: /i;
const PULL_FAILED =
  /pull access denied|manifest (?:unknown|for)|no matching manifest|toomanyrequests|failed to resolve reference|error pulling|failed to (?:copy|register layer)|getting credentials|https?:\/\/\S+\/v2\/|TLS handshake|no such host/i;
const UNHEALTHY = /is unhealthy|exited \(\d+\)|not healthy|timeout waiting for/i;

const lastLine = (output: string) => (output.trim().split('\n').at(-1) ?? '').trim().slice(0, 400);

/** The port on this computer that Docker says it could not bind. */
export function refusedPort(output: string): number | undefined {
  const line = output.split('\n').find((text) => BIND_REFUSED.test(text));
  const port = line && /(?:127\.0\.0\.1|0\.0\.0\.0):(\d+)/.exec(line)?.[1];
  return port ? Number(port) : undefined;
}

/** Names the problem from what a failed command printed. */
export function diagnose(output: string): StackError {
  if (BIND_REFUSED.test(output)) return portTaken(refusedPort(output));
  if (DENIED.test(output)) return noPermission();
  if (UNREACHABLE.test(output)) return notRunning();
  if (UNHEALTHY.test(output)) return unhealthy(`A server did not come up: ${lastLine(output)}.`);
  if (!PULL_FAILED.test(output)) return otherProblem(lastLine(output));
  return new StackError(
    'pull-failed',
    `Docker could not download the servers: ${lastLine(output)}.`,
    "Check your connection, Docker's proxy settings and its free disk space, then start again.",
  );
}
