import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and returns it. The limit is only there to end a test that would hang. */
export async function until<T>(what: string, ask: () => T | Promise<T>, limitMs = 60_000): Promise<NonNullable<T>> {
  const deadline = performance.now() + limitMs;
  for (let pause = 10; performance.now() < deadline; pause = Math.min(pause * 1.5, 500)) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(pause);
  }
  throw new Error(`Gave up waiting until ${what}`);
}
