// Homes and servers that clean up after themselves under vitest.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { makeBackendHome } from './backend.ts';
import { makeClock, type Clock } from './clock.ts';
import { makeHome, type HomeOptions, type ScratchHome } from './home.ts';
import { startServer, type Server, type ServerOptions } from './server.ts';
import type { Tools } from './tools.ts';

/** A home on the embedded stores, removed when the test ends. */
export function testHome(options?: HomeOptions): ScratchHome {
  const home = makeHome(options);
  onTestFinished(() => home.remove());
  return home;
}

/** A server that is stopped when the test ends. */
export async function testServer(home: ScratchHome, options?: ServerOptions): Promise<Server> {
  const server = await startServer(home, options);
  onTestFinished(() => server.stop());
  return server;
}

export interface SharedServer extends Tools {
  home: ScratchHome;
  clock: Clock;
  server: Server;
  /** New for each test. The tools on this object work in it. */
  workspace: string;
}

/** One server for a whole test file, on the stores under test. Its fields are filled in before each test. */
export function sharedServer(options: HomeOptions & Omit<ServerOptions, 'clock'> = {}): SharedServer {
  const shared = {} as SharedServer;
  beforeAll(async () => {
    shared.home = await makeBackendHome(options);
    shared.clock = makeClock(shared.home);
    shared.server = await startServer(shared.home, { ...options, clock: shared.clock });
  });
  beforeEach(() => {
    shared.workspace = `w-${randomUUID().slice(0, 8)}`;
    Object.assign(shared, shared.server.inWorkspace(shared.workspace));
  });
  afterAll(async () => {
    await shared.server?.stop();
    shared.home?.remove();
  });
  return shared;
}
