import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { launch, type Server } from '../../support/server.ts';

const PACKAGE = '@gannonh/memento-mcp';
const VERSION = '0.3.9';

/** The published Memento, installed under `scratch` or kept in KEEPSAKE_TEST_TOOLS. With no key it calls no provider. */
export async function startMemento(scratch: string, env: Record<string, string>): Promise<Server> {
  const folder = join(process.env.KEEPSAKE_TEST_TOOLS || scratch, `memento-${VERSION}`);
  const entry = join(folder, 'node_modules', PACKAGE, 'dist', 'index.js');
  if (!existsSync(entry)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"private": true}');
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];
    await promisify(execFile)('npm', ['install', ...flags, `${PACKAGE}@${VERSION}`], { cwd: folder });
  }
  return launch({ command: process.execPath, args: [entry], env, cwd: scratch });
}
