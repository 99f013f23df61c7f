import fc from 'fast-check';
import { expect, test } from 'vitest';
import { casesToTry } from '../support/backend.ts';
import { sharedServer } from '../support/fixtures.ts';
import { anyWrite, GraphModel, summaryOf } from './graph-model.ts';

const app = sharedServer();

test('after any sequence of writes, get_graph_at_time matches a simple model at every past moment', async () => {
  // A pause of 0 puts several writes in one millisecond, where the last one's result must stand.
  const steps = fc.array(fc.tuple(fc.constantFrom(0, 1, 1, 1000), anyWrite), { maxLength: 40, size: 'max' });
  let run = 0;
  const property = fc.asyncProperty(steps, async (sequence) => {
    const tools = app.server.inWorkspace(`run ${run++}`);
    const model = new GraphModel();
    const moments = new Map([[app.clock.advance(60_000), model.summary()]]);
    for (const [pause, { tool, args }] of sequence) {
      if (pause > 1) moments.set(app.clock.now() + pause - 1, model.summary());
      const now = app.clock.advance(pause);
      const { isError, data } = await tools.attempt(tool, args);
      if (isError) expect(['NOT_FOUND', 'INVALID_INPUT'], data.error.message).toContain(data.error.code);
      model[tool](args);
      moments.set(now, model.summary());
    }
    expect(summaryOf(await tools.call('read_graph'))).toEqual(model.summary());
    for (const [timestamp, expected] of moments) {
      expect(summaryOf(await tools.call('get_graph_at_time', { timestamp })), `at ${timestamp}`).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 2026, numRuns: casesToTry(40) });
});
