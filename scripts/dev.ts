// The screens with hot reload, in front of a back end that is rebuilt and restarted when its source changes.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { createServer } from 'vite';
import { messageOf } from '../app/shared/errors.ts';
import { bundle } from './build/bundle.ts';

const SETTLE_MS = 200;
const home = process.env.KEEPSAKE_HOME || resolve('.cache/dev-home');

async function startBackend(port: string) {
  const child = spawn(
    process.execPath,
    ['--enable-source-maps', 'dist/keepsake.js', 'ui', '--no-open', '--port', port],
    {
      stdio: ['ignore', 'pipe', 'inherit'],
      env: { ...process.env, KEEPSAKE_HOME: home },
    },
  );
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const stop = () => (child.kill(), exited);
    return { url: new URL(line), stop };
  }
  throw new Error('The back end did not start.');
}

execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
let backend = await startBackend('0');

// The back end's token changes with each restart, so the page has one of its own that the proxy exchanges.
const pageToken = randomUUID();
const screens = await createServer({
  configFile: 'vite.config.ts',
  server: {
    host: '127.0.0.1',
    proxy: {
      '/api/': {
        target: backend.url.origin,
        changeOrigin: true,
        configure: (proxy) =>
          proxy.on('proxyReq', (request) => {
            if (request.getHeader('authorization') !== `Bearer ${pageToken}`) return;
            request.setHeader('authorization', backend.url.hash.replace('#token=', 'Bearer '));
            request.removeHeader('origin');
          }),
      },
    },
  },
});
await screens.listen();
console.log(`${screens.resolvedUrls?.local[0]}#token=${pageToken}`);
console.error(`The data is in ${home}.`);

async function restartBackend(): Promise<void> {
  await bundle({ keepsake: 'app/main/cli/main.ts' });
  await backend.stop();
  backend = await startBackend(backend.url.port);
  screens.ws.send({ type: 'full-reload' });
}

let restarts = Promise.resolve();
let timer: NodeJS.Timeout | undefined;
for (const folder of ['app/main', 'app/mcp', 'app/shared']) {
  watch(folder, { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      restarts = restarts.then(restartBackend).catch((error) => console.error(messageOf(error)));
    }, SETTLE_MS);
  });
}
process.on('exit', () => void backend.stop());
