import * as z from 'zod';
import type { ServiceStatus } from '../../shared/operations/stack.ts';
import { otherProblem } from './problems.ts';

const listed = z.object({
  Service: z.string(),
  State: z.string(),
  Health: z.string().nullish(),
  Publishers: z.array(z.object({ TargetPort: z.number(), PublishedPort: z.number() })).nullish(),
});

export interface Container {
  service: string;
  state: ServiceStatus['state'];
  /** From the port inside to the one on this computer. Empty unless it is running. */
  ports: Map<number, number>;
}

function stateOf({ State, Health }: z.infer<typeof listed>): Container['state'] {
  if (['restarting', 'paused', 'dead'].includes(State)) return 'unhealthy';
  if (State !== 'running') return 'stopped';
  return Health === 'unhealthy' || Health === 'starting' ? Health : 'running';
}

/** Reads `ps --format json`: one array up to Compose 2.20, and one object on each line since. */
export function parseContainers(output: string): Container[] {
  try {
    const texts = output.trimStart().startsWith('[') ? [output] : output.split('\n').filter((line) => line.trim());
    return z
      .array(listed)
      .parse(texts.flatMap((text): unknown => JSON.parse(text)))
      .map((entry) => {
        const published = entry.State === 'running' ? (entry.Publishers ?? []) : [];
        const ports = published.filter((port) => port.PublishedPort > 0);
        return {
          service: entry.Service,
          state: stateOf(entry),
          ports: new Map(ports.map((port) => [port.TargetPort, port.PublishedPort])),
        };
      });
  } catch {
    throw otherProblem('Its list of containers could not be read.');
  }
}
