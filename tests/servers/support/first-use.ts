import { makeHome, type HomeOptions } from '../../support/home.ts';
import { openHomeStores } from '../../support/backend.ts';
import { until } from '../../support/until.ts';

/** Has the stores set up their schemas, which on a cold Neo4j takes longer than one call will wait. */
export async function firstUse({ settings, secrets }: HomeOptions): Promise<void> {
  const home = makeHome({ settings, secrets });
  const stores = await openHomeStores(home);
  let failure: unknown;
  const isReady = () =>
    Promise.all([stores.graph.gate(), stores.memories.gate()]).catch((error) => void (failure = error));
  try {
    await until('the stores are set up', isReady, 120_000);
  } catch {
    throw failure;
  } finally {
    await stores.close();
    home.remove();
  }
}
