import { setTimeout as sleep } from 'node:timers/promises';
import { utilityProcess } from 'electron';
import { toFailure } from '../../shared/errors.ts';
import type { Reply } from '../../shared/operations/index.ts';
import { createPeer, type BackendMethods, type Message, type ShellMethods } from './peer.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
const CLOSE_LIMIT_MS = 30_000;
const DIED = "Keepsake's back end stopped, and is starting again. Check whether your last change was made.";

/** Runs the back end in a utility process, and starts it again whenever it dies. */
export function superviseBackend(script: string, shell: ShellMethods) {
  let running: ReturnType<typeof start> | undefined;
  let isListening = false;
  let isClosing = false;
  let retryMs = FIRST_RETRY_MS;

  function start() {
    const startedAt = Date.now();
    const child = utilityProcess.fork(script, [], {
      serviceName: 'Keepsake back end',
      env: { ...process.env, KEEPSAKE_EXECUTABLE: process.execPath },
    });
    const peer = createPeer<BackendMethods>((message) => child.postMessage(message), shell);
    child.on('message', (message: Message) => peer.receive(message));
    child.once('exit', () => {
      running = undefined;
      peer.failWaiting(DIED);
      if (Date.now() - startedAt > LONGEST_RETRY_MS) retryMs = FIRST_RETRY_MS;
      setTimeout(() => listen(), retryMs).unref();
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    });
    peer.ask('listen', isListening).catch(() => {});
    return { child, peer };
  }

  /** Starts the process if need be. One that dies meanwhile is told again when it restarts. */
  function listen(wanted = isListening): void {
    isListening = wanted;
    if (isClosing) return;
    if (running) running.peer.ask('listen', isListening).catch(() => {});
    else running = start();
  }

  return {
    listen,

    async call(name: string, input: unknown): Promise<Reply> {
      if (isClosing) return { ok: false, error: { code: 'DEPENDENCY_UNAVAILABLE', message: 'Keepsake is quitting.' } };
      try {
        return await (running ??= start()).peer.ask('call', name, input);
      } catch (error) {
        return { ok: false, error: toFailure(error) };
      }
    },

    /** Gives the writes in progress time to finish. */
    async close(): Promise<void> {
      isClosing = true;
      await Promise.race([running?.peer.ask('close').catch(() => {}), sleep(CLOSE_LIMIT_MS, null, { ref: false })]);
      running?.child.kill();
    },
  };
}
export type BackendProcess = ReturnType<typeof superviseBackend>;
