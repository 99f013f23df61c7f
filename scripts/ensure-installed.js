// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** @param {string} path */
const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedAt('node_modules/.package-lock.json') + 2000 < modifiedAt('package-lock.json')) {
  // No dependency needs its install script, and ONNX Runtime's would download CUDA files.
  const { status } = spawnSync('npm ci --ignore-scripts --include=dev --loglevel=error', {
    shell: true,
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
