import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/home.ts';
import { until } from '../support/until.ts';
import { scratchFolder, startHub } from './support.ts';

test('the model process ends when it loses its parent, even in the middle of a download', async () => {
  const hub = await startHub();
  hub.interfere = () => {};
  const worker = fork(join(CHECKOUT, 'dist', 'model-worker.js'), { execArgv: [], serialization: 'advanced' });
  worker.send({ id: 1, task: { kind: 'install', spec: hub.spec, cache: scratchFolder() } });
  await until('the download hangs', () => hub.requests.length === 2);
  worker.disconnect();
  expect(await once(worker, 'exit')).toEqual([0, null]);
});
