import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(
    Object.entries({
      keepsake: 'app/main/cli/main.ts',
      'model-worker': 'app/mcp/embeddings/local/worker.ts',
    }).filter(([, file]) => existsSync(file)),
  ),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['module', 'main'],
  target: 'node20.19',
  sourcemap: 'linked',
  external: ['@photostructure/sqlite', 'onnxruntime-node', 'electron', 'pg-native'],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  logLevel: 'warning',
});
