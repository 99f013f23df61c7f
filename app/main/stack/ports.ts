import { createServer } from 'node:net';
import type { StackService } from '../../shared/operations/stack.ts';
import type { Container } from './containers.ts';
import { portTaken } from './problems.ts';
import { LOOPBACK } from './target.ts';
import type { StackVariables } from './variables.ts';

/** A service's first port is the one that Keepsake talks to. */
export const PORTS = [
  { variable: 'NEO4J_BOLT_PORT', service: 'neo4j', inside: 7687 },
  { variable: 'NEO4J_HTTP_PORT', service: 'neo4j', inside: 7474 },
  { variable: 'PGPORT', service: 'postgres', inside: 5432 },
  { variable: 'QDRANT_PORT', service: 'qdrant', inside: 6333 },
] as const satisfies { variable: keyof StackVariables; service: StackService; inside: number }[];

/** Windows reserves ports in runs of a hundred, often several in a row. */
const SEARCH_RANGE = 2_000;

const canBind = (port: number) =>
  new Promise<boolean>((resolve) => {
    const server = createServer((socket) => socket.destroy()).once('error', () => resolve(false));
    server.listen({ host: LOOPBACK, port, exclusive: true }, () => server.close(() => resolve(true)));
  });

async function nextFree(wanted: number, avoid: ReadonlySet<number>): Promise<number> {
  for (let port = wanted; port <= Math.min(65535, wanted + SEARCH_RANGE); port++) {
    if (!avoid.has(port) && (await canBind(port))) return port;
  }
  throw portTaken(wanted);
}

/** Keeps the ports of running containers, and moves any other that cannot be bound or that Docker has `refused`. */
export async function choosePorts(
  variables: StackVariables,
  containers: readonly Container[],
  refused: ReadonlySet<number>,
): Promise<StackVariables> {
  const chosen = { ...variables };
  for (const { variable, service, inside } of PORTS) {
    const held = containers.find((container) => container.service === service)?.ports.get(inside);
    if (held === chosen[variable] && !refused.has(held)) continue;
    const others = PORTS.filter((other) => other.variable !== variable).map((other) => chosen[other.variable]);
    chosen[variable] = await nextFree(chosen[variable], new Set([...refused, ...others]));
  }
  return chosen;
}
