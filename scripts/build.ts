import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { bundle } from './build/bundle.ts';

rmSync('dist', { recursive: true, force: true });
await bundle({ keepsake: 'app/main/cli/main.ts' });
chmodSync('dist/keepsake.js', 0o755);
for (const file of readdirSync('scripts/build').sort()) {
  const step = (await import(`./build/${file}`)) as { default?: () => Promise<void> };
  await step.default?.();
}
