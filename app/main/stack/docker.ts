import type { Installation } from '../clients/installation.ts';
import { environmentFor, findDocker, findStandaloneCompose } from './find-docker.ts';
import { diagnose, noCompose, remoteEngine } from './problems.ts';
import { run, type Outcome, type RunOptions } from './run.ts';
import { asEnvironment, passwordsOf, stackFiles, type StackVariables } from './variables.ts';

export type Place = Pick<Installation, 'machine' | 'home'>;

const PATIENCE_MS = 15_000;
const REMOTE_ENDPOINT = /^(?:ssh|tcp):\/\/(?!(?:[^@/]*@)?(?:localhost|127\.0\.0\.1|\[::1\])(?::|\/|$))/;

export interface Docker {
  volumesOf(project: string): Promise<string[]>;
  /** No password is in what it gives back. */
  compose(variables: StackVariables, args: string[], options?: Partial<Omit<RunOptions, 'env'>>): Promise<Outcome>;
}

export function successOf(outcome: Outcome): string {
  if (!outcome.succeeded) throw diagnose(outcome.output);
  return outcome.stdout;
}

/** `up --wait-timeout` came with 2.17. */
function isRecent({ succeeded, stdout }: Outcome): boolean {
  const [major = Infinity, minor = 0] = /(\d+)\.(\d+)/.exec(stdout)?.slice(1).map(Number) ?? [];
  return succeeded && (major > 2 || (major === 2 && minor >= 17));
}

/** Finds a local engine that answers, and Compose. Throws a StackError that says which is lacking. */
export async function openDocker({ machine, home }: Place, remembered?: string): Promise<Docker> {
  const program = findDocker(machine, remembered);
  const env = environmentFor(machine, program);
  const ask = (...command: string[]) => run(command, { env, patienceMs: PATIENCE_MS });

  async function findCompose(): Promise<string[]> {
    const standalone = findStandaloneCompose(machine, program);
    for (const command of [[program, 'compose'], ...(standalone ? [[standalone]] : [])]) {
      if (isRecent(await ask(...command, 'version', '--short'))) return command;
    }
    throw noCompose();
  }

  const context = await ask(program, 'context', 'inspect', '--format', '{{.Endpoints.docker.Host}}');
  if (REMOTE_ENDPOINT.test(env.DOCKER_HOST || context.stdout.trim())) throw remoteEngine();
  successOf(await ask(program, 'version', '--format', '{{.Server.Version}}'));
  const compose = await findCompose();

  return {
    async volumesOf(project) {
      const label = `label=com.docker.compose.project=${project}`;
      return successOf(await ask(program, 'volume', 'ls', '--quiet', '--filter', label))
        .split('\n')
        .filter(Boolean);
    },

    async compose(variables, args, { patienceMs = PATIENCE_MS, onLine } = {}) {
      const hide = (text: string) => passwordsOf(variables).reduce((rest, word) => rest.replaceAll(word, '***'), text);
      const project = ['--project-name', variables.COMPOSE_PROJECT_NAME, '--file', stackFiles(home).compose];
      const { succeeded, stdout, output } = await run([...compose, ...project, '--ansi', 'never', ...args], {
        // Compose would let a PGPORT or PGPASSWORD from the shell beat the one in the file.
        env: { ...env, ...asEnvironment(variables) },
        patienceMs,
        onLine: (line) => onLine?.(hide(line)),
      });
      return { succeeded, stdout: hide(stdout), output: hide(output) };
    },
  };
}
