import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'app/renderer',
  cacheDir: '../../.cache/vite',
  plugins: [react()],
  logLevel: 'warn',
  build: {
    outDir: '../../dist/renderer',
    emptyOutDir: true,
    license: { fileName: 'THIRD-PARTY.md' },
    // The content policy allows fonts only as files.
    assetsInlineLimit: 0,
    // Everything loads from the local disk.
    chunkSizeWarningLimit: 2_000,
    reportCompressedSize: false,
  },
});
