// Writes the generated files. With --check, fails if one is out of date instead.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { scanKernel } from './generate/scan-kernel.ts';
import { toolReference } from './generate/tool-reference.ts';

for (const { file, text } of [toolReference(), await scanKernel()]) {
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (!existsSync(file) || readFileSync(file, 'utf8') !== text) {
    console.error(`${file} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
