import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** Passes loopback traffic on to a port, and fails as a network does. */
export async function startRelay(target: number) {
  const links = new Set<{ near: Socket; far: Socket; isDead: boolean }>();
  let cutAfter: string | undefined;
  const server = createServer((near) => {
    const link = { near, far: connect(target, '127.0.0.1'), isDead: false };
    links.add(link);
    near.on('data', (chunk) => {
      if (link.isDead) return;
      link.far.write(chunk);
      if (!cutAfter || !chunk.includes(cutAfter)) return;
      [cutAfter, link.isDead] = [undefined, true];
      near.destroy();
    });
    link.far.on('data', (chunk) => link.isDead || near.write(chunk));
    near.on('error', () => {}).on('close', () => link.isDead || link.far.end());
    link.far.on('error', () => {}).on('close', () => link.isDead || near.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    /** The next request that holds this text arrives, and its connection then breaks. */
    cutAfter: (text: string) => void (cutAfter = text),
    /** Open connections lead nowhere from now on, and neither end is told. New ones work. */
    strand: () => links.forEach((link) => (link.isDead = true)),
    stop() {
      server.close();
      for (const { near, far } of links) [near, far].forEach((socket) => socket.destroy());
    },
  };
}
