// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
const packagesIn = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {});

const installed = packagesIn('node_modules/.package-lock.json');
const isComplete = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);

if (!isComplete) {
  // No dependency needs its install script, and ONNX Runtime's would download CUDA files.
  const { status } = spawnSync('npm ci --ignore-scripts --include=dev --loglevel=error', {
    shell: true,
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
