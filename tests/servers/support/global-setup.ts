import { firstUse } from './first-use.ts';
import { startServers } from './servers.ts';

export default async function setUp() {
  const servers = await startServers();
  await firstUse(servers).catch(async (error) => {
    await servers.stop();
    throw error;
  });
  process.env.KEEPSAKE_TEST_BACKEND = JSON.stringify({ settings: servers.settings, secrets: servers.secrets });
  return () => servers.stop();
}
