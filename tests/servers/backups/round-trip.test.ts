import { describe, test } from 'vitest';
import { expectRoundTrips } from '../../backups/support/histories.ts';
import { testHome } from '../../support/fixtures.ts';
import { serversHome } from './support.ts';

describe('backup then restore gives the same rows, history included', () => {
  test('on the servers', async () => {
    const home = await serversHome();
    await expectRoundTrips(home, home, 2);
  });
  test('from the servers to the embedded store', async () => expectRoundTrips(await serversHome(), testHome(), 2));
  test('from the embedded store to the servers', async () => expectRoundTrips(testHome(), await serversHome(), 2));
});
