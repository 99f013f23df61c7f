// Preloaded into a command, which then dies as by `kill -9` just before its Nth step that another process could
// notice: a commit, a rename, a deletion, or a message to a server. If it lives, it prints how many there were.
import fs from 'node:fs';
import { register, syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';

const fatalStep = Number(process.env.KEEPSAKE_TEST_FATAL_STEP);
/** If it is set, the saving of this file is the first step that counts. */
let awaitedFile = process.env.KEEPSAKE_TEST_FIRST_FILE;
let steps = 0;

function step() {
  if (!awaitedFile && ++steps === fatalStep) process.kill(process.pid, 'SIGKILL');
}

function countCalls(owner, method, counts = () => true) {
  const original = owner[method];
  owner[method] = function (...args) {
    if (counts.apply(this, args)) step();
    return original.apply(this, args);
  };
}

countCalls(fs, 'renameSync', (_from, to) => {
  if (to === awaitedFile) awaitedFile = undefined;
  return true;
});
countCalls(fs.promises, 'rename');
countCalls(fs, 'rmSync', (path) => fs.existsSync(path) && !String(path).endsWith('.new'));
countCalls(Socket.prototype, 'write', function () {
  return this.remotePort !== undefined;
});
syncBuiltinESMExports();
process.on('keepsake-test-step', step);
process.on('exit', () => fs.writeSync(2, `steps: ${steps}\n`));

// The driver's methods cannot be replaced, so the driver is.
const counting = new URL('counting-sqlite.js', import.meta.url).href;
const hooks = `export const resolve = (name, context, next) =>
  next(name === '@photostructure/sqlite' && context.parentURL !== '${counting}' ? '${counting}' : name, context);`;
register(`data:text/javascript,${encodeURIComponent(hooks)}`);
