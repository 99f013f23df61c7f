import { existsSync } from 'node:fs';
import { readSettings } from '../../mcp/config/settings-file.ts';
import { SERVICE_NAMES, STACK_SERVICES, type ServiceStatus, type StackStatus } from '../../shared/operations/stack.ts';
import { parseContainers, type Container } from './containers.ts';
import { openDocker, successOf, type Docker, type Place } from './docker.ts';
import { PORTS } from './ports.ts';
import { StackError, unhealthy } from './problems.ts';
import { LOOPBACK, usesStack } from './target.ts';
import { installComposeFile, readVariables, stackFiles, type StackVariables } from './variables.ts';

export const listContainers = async (docker: Docker, variables: StackVariables): Promise<Container[]> =>
  parseContainers(successOf(await docker.compose(variables, ['ps', '--all', '--format', 'json'])));

function servicesOf(variables: StackVariables | undefined, containers: Container[]): ServiceStatus[] {
  return STACK_SERVICES.map((id) => {
    const variable = PORTS.find(({ service }) => service === id)?.variable;
    return {
      id,
      name: SERVICE_NAMES[id],
      state: containers.find(({ service }) => service === id)?.state ?? 'stopped',
      address: variables && variable ? `${LOOPBACK}:${variables[variable]}` : null,
    };
  });
}

function judge(services: ServiceStatus[]): Pick<StackStatus, 'state' | 'problem'> {
  const states = new Set(services.map(({ state }) => state));
  if (states.size === 1 && states.has('stopped')) return { state: 'stopped', problem: null };
  if (states.has('starting') && !states.has('unhealthy')) return { state: 'starting', problem: null };
  const ailing = services.filter(({ state }) => state === 'unhealthy' || state === 'stopped');
  if (ailing.length === 0) return { state: 'running', problem: null };
  const causes = ailing.map(({ name, state }) => `${name} ${state === 'stopped' ? 'has stopped' : 'is not healthy'}.`);
  return { state: 'unhealthy', problem: unhealthy(causes.join(' ')).problem };
}

export interface OpenStack {
  docker: Docker;
  /** Undefined until the stack is first started. */
  variables: StackVariables | undefined;
}

export async function openStack(place: Place): Promise<OpenStack> {
  const variables = readVariables(place.home);
  const docker = await openDocker(place, variables?.KEEPSAKE_DOCKER);
  if (variables && !existsSync(stackFiles(place.home).compose)) installComposeFile(place.home);
  return { docker, variables };
}

/** Does `action`, if any, and says how the stack stands. What is wrong with Docker is part of the answer. */
export async function stackStatus(place: Place, action?: (stack: OpenStack) => Promise<void>): Promise<StackStatus> {
  let failure: StackError | undefined;
  let containers: Container[] | undefined;
  const note = (error: unknown) => {
    if (!(error instanceof StackError)) throw error;
    failure ??= error;
  };
  try {
    const stack = await openStack(place);
    await action?.(stack).catch(note);
    const variables = readVariables(place.home);
    containers = variables ? await listContainers(stack.docker, variables) : [];
  } catch (error) {
    note(error);
  }
  const services = servicesOf(readVariables(place.home), containers ?? []);
  const { state, problem } = judge(services);
  return {
    state: containers ? state : 'unavailable',
    problem: failure?.problem ?? problem,
    services,
    inUse: usesStack(readSettings(place.home)),
  };
}
