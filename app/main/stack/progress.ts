import { SERVICE_NAMES, STACK_SERVICES } from '../../shared/operations/stack.ts';
import type { Progress } from '../../shared/progress.ts';

const LAYER = /\b([0-9a-f]{12}) Downloading\D*([\d.]+) ?([kMG]?)B/;
const MEGABYTES: Record<string, number> = { '': 1e-6, k: 1e-3, M: 1, G: 1e3 };

const STEPS: [RegExp, (name: string) => string][] = [
  [/ Pulling\s*$/, (name) => `Downloading ${name}`],
  [/ Starting\s*$/, (name) => `Starting ${name}`],
  [/ Waiting\s*$/, (name) => `Waiting for ${name}`],
  [/ Healthy\s*$/, (name) => `${name} is ready`],
  [/ Stopping\s*$/, (name) => `Stopping ${name}`],
];

/** Puts what Compose prints into plain words. */
export function narrate(progress: Progress): (line: string) => void {
  const downloaded = new Map<string, number>();
  return (line) => {
    const [, layer, amount, unit = ''] = LAYER.exec(line) ?? [];
    if (layer) {
      downloaded.set(layer, Number(amount) * (MEGABYTES[unit] ?? 0));
      const total = [...downloaded.values()].reduce((sum, size) => sum + size);
      return progress(`Downloading the servers, ${Math.round(total)} MB so far`);
    }
    const service = STACK_SERVICES.find((id) => line.includes(id));
    const describe = STEPS.find(([pattern]) => pattern.test(line))?.[1];
    if (service && describe) progress(describe(SERVICE_NAMES[service]));
  };
}
