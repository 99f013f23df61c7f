import { startServers } from './servers.ts';

export default async function setUp() {
  const servers = await startServers();
  process.env.KEEPSAKE_TEST_BACKEND = JSON.stringify({ settings: servers.settings, secrets: servers.secrets });
  return () => servers.stop();
}
