import * as z from 'zod';
import { read, write } from './operation.ts';

export const STACK_SERVICES = ['neo4j', 'postgres', 'qdrant'] as const;
export type StackService = (typeof STACK_SERVICES)[number];

export const SERVICE_NAMES: Record<StackService, string> = { neo4j: 'Neo4j', postgres: 'Postgres', qdrant: 'Qdrant' };

const stackProblem = z.object({
  kind: z.enum([
    'not-installed',
    'not-running',
    'no-permission',
    'no-compose',
    'remote-engine',
    'port-taken',
    'pull-failed',
    'unhealthy',
    'lost-passwords',
    'other',
  ]),
  cause: z.string(),
  remedy: z.string(),
  /** A page that helps, which `host.openExternal` opens. */
  link: z.string().nullable(),
});
export type StackProblem = z.infer<typeof stackProblem>;

const serviceStatus = z.object({
  id: z.enum(STACK_SERVICES),
  name: z.string(),
  state: z.enum(['stopped', 'starting', 'running', 'unhealthy']),
  /** Such as `127.0.0.1:7687`. Null before the first start. */
  address: z.string().nullable(),
});
export type ServiceStatus = z.infer<typeof serviceStatus>;

const stackStatus = z.object({
  /** `unavailable` means that Docker itself cannot be used. It and `unhealthy` always come with a problem. */
  state: z.enum(['unavailable', 'stopped', 'starting', 'running', 'unhealthy']),
  problem: stackProblem.nullable(),
  services: z.array(serviceStatus),
  /** Keepsake keeps its data there now. Starting the stack does not change this; moving the data does. */
  inUse: z.boolean(),
});
export type StackStatus = z.infer<typeof stackStatus>;

/** Start, stop and restart send progress. When one does not work, the status it gives has the `problem`. */
export const stackOperations = {
  'stack.status': read(z.object({}), stackStatus),
  'stack.start': write(z.object({}), stackStatus),
  /** Keeps all data. */
  'stack.stop': write(z.object({}), stackStatus),
  'stack.restart': write(z.object({}), stackStatus),
  'stack.logs': read(
    z.object({ service: z.enum(STACK_SERVICES).optional(), lines: z.int().min(1).max(5_000).default(200) }),
    z.object({ text: z.string() }),
  ),
};
