// Start, stop and logs. Nothing here removes a volume.
import { resolve } from 'node:path';
import type { StackService, StackStatus } from '../../shared/operations/stack.ts';
import type { Progress } from '../../shared/progress.ts';
import { successOf, type Docker, type Place } from './docker.ts';
import { choosePorts } from './ports.ts';
import { diagnose, lostPasswords, refusedPort, StackError } from './problems.ts';
import { narrate } from './progress.ts';
import { listContainers, openStack, stackStatus, type OpenStack } from './status.ts';
import { publishConnections, secretsOfStack, stackTarget, type Target } from './target.ts';
import {
  createVariables,
  freshVariables,
  installComposeFile,
  saveVariables,
  stackFiles,
  type StackVariables,
} from './variables.ts';

const HEALTHY_WITHIN_S = 300;
const SLOW_PATIENCE_MS = (HEALTHY_WITHIN_S + 60) * 1_000;
const UP = ['up', '--detach', '--wait', '--wait-timeout', String(HEALTHY_WITHIN_S)];
const MAX_REFUSED_PORTS = 8;

async function firstVariables({ home }: Place, docker: Docker): Promise<StackVariables> {
  const known = secretsOfStack(home);
  const variables = freshVariables(home, known);
  const project = variables.COMPOSE_PROJECT_NAME;
  // A database keeps the password that it was created with, so new ones would lock its data away.
  const isRecovered = known.neo4jPassword && known.postgresPassword;
  if (!isRecovered && (await docker.volumesOf(project)).length > 0) {
    throw lostPasswords(project, stackFiles(home).variables);
  }
  return createVariables(home, variables);
}

async function up(place: Place, { docker, variables: saved }: OpenStack, progress: Progress): Promise<void> {
  const { home, machine } = place;
  const wanted = saved ?? (await firstVariables(place, docker));
  const named = machine.env.KEEPSAKE_DOCKER;
  if (named) wanted.KEEPSAKE_DOCKER = resolve(named);
  installComposeFile(home);
  progress('Starting the servers');
  const refused = new Set<number>();
  for (let variables = wanted; ;) {
    variables = await choosePorts(variables, await listContainers(docker, variables), refused);
    saveVariables(home, variables);
    publishConnections(home, variables);
    const outcome = await docker.compose(variables, UP, { patienceMs: SLOW_PATIENCE_MS, onLine: narrate(progress) });
    if (outcome.succeeded) return;
    // Docker can refuse a port that this process could bind, as when it runs in a virtual machine.
    const port = refusedPort(outcome.output);
    if (!port || refused.has(port) || refused.size >= MAX_REFUSED_PORTS) throw diagnose(outcome.output);
    refused.add(port);
  }
}

async function stop({ docker, variables }: OpenStack, progress: Progress): Promise<void> {
  if (!variables) return;
  progress('Stopping the servers');
  successOf(await docker.compose(variables, ['stop'], { patienceMs: SLOW_PATIENCE_MS, onLine: narrate(progress) }));
}

export const startStack = (place: Place, progress: Progress): Promise<StackStatus> =>
  stackStatus(place, (stack) => up(place, stack, progress));

export const stopStack = (place: Place, progress: Progress): Promise<StackStatus> =>
  stackStatus(place, (stack) => stop(stack, progress));

export const restartStack = (place: Place, progress: Progress): Promise<StackStatus> =>
  stackStatus(place, async (stack) => {
    await stop(stack, progress);
    await up(place, stack, progress);
  });

/** For a step that cannot go on while anything is wrong with the stack. */
export function requireWell({ problem }: StackStatus): void {
  if (problem) throw new StackError(problem.kind, problem.cause, problem.remedy, problem.link);
}

/** Starts the stack if need be, and gives what a move to it switches to. */
export async function runningTarget(place: Place, progress: Progress): Promise<Target> {
  requireWell(await startStack(place, progress));
  return stackTarget(place.home);
}

/** The last `lines` of each server, or of one. */
export async function stackLogs(place: Place, lines: number, service?: StackService): Promise<string> {
  const { docker, variables } = await openStack(place);
  if (!variables) return '';
  const heard: string[] = [];
  const args = ['logs', '--no-color', '--tail', String(lines), ...(service ? [service] : [])];
  successOf(await docker.compose(variables, args, { onLine: (line) => heard.push(line) }));
  return heard.join('\n');
}
