import { build, type BuildOptions } from 'esbuild';

/** Bundles for Node and Electron alike. Every chunk lands directly in `dist`, so code finds its siblings there. */
export async function bundle(entryPoints: Record<string, string>, options: BuildOptions = {}): Promise<void> {
  await build({
    entryPoints,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    target: 'node20.19',
    sourcemap: 'linked',
    // Less to parse at each start. Names stay, for the stack frames in logs.
    minifyWhitespace: true,
    minifySyntax: true,
    external: ['@photostructure/sqlite', 'electron', 'pg-native'],
    // Bundled CommonJS packages still expect these.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    logLevel: 'warning',
    ...options,
  });
}
