import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StackProblem } from '../../app/shared/operations/stack.ts';
import type { ScratchHome } from '../support/home.ts';
import { changeState, readCalls, readState } from './docker-state.js';

interface Script {
  fault: StackProblem['kind'] | null;
  /** Docker refuses to bind it. */
  reservedPort?: number;
  /** A program that `up` calls by bare name. */
  helper?: string;
  composeVersion: string;
  containers: { Service: string; State: string; Health?: string }[];
  /** Those that the volumes were created with. */
  passwords?: string[];
  calls: string[][];
}

/** Puts a scripted `docker` in the scratch user's `~/.docker/bin`. It starts no server. Needs a POSIX shell. */
export function scriptedDocker(home: ScratchHome) {
  const folder = join(home.scratch, '.docker', 'bin');
  const program = join(folder, 'docker');
  const file = join(home.scratch, 'scripted-docker.json');
  const script = join(import.meta.dirname, 'docker-script.js');
  mkdirSync(folder, { recursive: true });
  writeFileSync(program, `#!/bin/sh\nexec "${process.execPath}" "${script}" "$@"\n`, { mode: 0o755 });
  writeFileSync(file, JSON.stringify({ fault: null, composeVersion: '5.5.1', containers: [] }));
  return {
    folder,
    // Should a real Docker be picked by mistake, it finds no engine at this address.
    env: { KEEPSAKE_DOCKER: program, SCRIPTED_DOCKER: file, DOCKER_HOST: `unix://${join(home.scratch, 'none.sock')}` },
    read: (): Script => ({ ...readState(file), calls: readCalls(file) }),
    set: (change: Partial<Script>) => changeState(file, change),
  };
}
