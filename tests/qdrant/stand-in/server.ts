// A stand-in for Qdrant on loopback, inside the calling process. Free of the test runner.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Refusal, StandInCollection } from './collections.ts';
import { hasOpenApi, openApi, type Exchange, type Version } from './openapi.ts';

const COLLECTION = '/collections/{collection_name}';
const LARGEST_BODY = 32 * 1024 * 1024;

const OPERATIONS: Record<string, (collection: StandInCollection, body: any) => unknown> = {
  'get ': (collection) => collection.info(),
  'put /index': (collection, body) => collection.index(body),
  'put /points': (collection, body) => collection.upsert(body),
  'post /points': (collection, body) => collection.retrieve(body),
  'post /points/delete': (collection, body) => collection.delete(body),
  'post /points/scroll': (collection, body) => collection.scroll(body),
  'post /points/count': (collection, body) => collection.count(body),
  'post /points/search': (collection, body) => collection.nearest(body.vector.name, body.vector.vector, body),
  'post /points/query': (collection, body) => ({ points: collection.nearest(body.using, body.query, body) }),
};

export type QdrantStandIn = Awaited<ReturnType<typeof startQdrant>>;

/** With an empty key, it asks for none. */
export async function startQdrant(version: Version = '1.19.0', { apiKey = randomBytes(12).toString('hex') } = {}) {
  const spec = hasOpenApi() ? openApi(version) : undefined;
  for (const [method, rest] of ['put ', ...Object.keys(OPERATIONS)].map((operation) => operation.split(' '))) {
    spec?.prepare(method!, COLLECTION + rest);
  }
  const collections = new Map<string, StandInCollection>();
  /** Traffic that the OpenAPI file does not allow. */
  const violations: string[] = [];
  /** As "put /collections/name/points". */
  const requests: string[] = [];
  let frozen: { thawed: Promise<void>; thaw(): void } | undefined;

  function perform({ method, path, query, body }: Exchange, name: string): unknown {
    if (path === '/collections') return { collections: [...collections.keys()].map((listed) => ({ name: listed })) };
    const operation = `${method} ${path.replace(COLLECTION, '')}`;
    if (operation === 'delete ') return collections.delete(name);
    if (operation === 'put ') {
      if (/[<>:"/\\|?*]/.test(name) || name.length > 255) throw new Refusal(422, 'Bad collection name');
      if (collections.has(name)) throw new Refusal(version === '1.9.3' ? 400 : 409, `Collection ${name} exists`);
      return Boolean(collections.set(name, new StandInCollection((body as any).vectors)));
    }
    if (/^put \/|delete$/.test(operation) && query.get('wait') !== 'true') {
      violations.push(`${operation} does not wait, so a later read could miss it`);
    }
    if (!OPERATIONS[operation] || (version === '1.9.3' && operation.endsWith('query'))) throw new Refusal(404, path);
    if (!collections.has(name)) throw new Refusal(404, `Not found: Collection \`${name}\` doesn't exist!`);
    return OPERATIONS[operation](collections.get(name)!, body);
  }

  function replyTo(exchange: Exchange, name: string): [number, unknown] {
    try {
      const fault = spec?.request(exchange);
      if (fault) violations.push(fault);
      if (fault) throw new Refusal(400, fault);
      return [200, { result: perform(exchange, name), status: 'ok', time: 0 }];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return [error.status, { status: { error: error.message }, time: 0 }];
    }
  }

  async function answer(request: IncomingMessage): Promise<[number, unknown]> {
    const sent = await text(request);
    await frozen?.thawed;
    const { pathname, searchParams: query } = new URL(request.url!, 'http://stand-in');
    const method = request.method!.toLowerCase();
    requests.push(`${method} ${pathname}`);
    // The 1.9.3 file wraps this reply in `result`, which the server does not.
    if (pathname === '/') return [200, { title: 'qdrant - vector search engine', version }];
    if (pathname === '/readyz') return [200, 'all shards are ready'];
    if (apiKey && request.headers['api-key'] !== apiKey) return [version === '1.9.3' ? 403 : 401, 'Invalid api-key'];
    if (sent.length > LARGEST_BODY) return [400, { status: { error: 'Payload is too large' } }];
    const path = pathname.replace(/^\/collections\/[^/]+/, COLLECTION);
    const exchange = { method, path, query, body: sent ? JSON.parse(sent) : undefined };
    const [status, reply] = replyTo(exchange, decodeURIComponent(pathname.split('/')[2] ?? ''));
    const fault = spec?.reply(exchange, status, reply);
    if (fault) violations.push(fault);
    return [status, reply];
  }

  const server = createServer((request, response) => {
    answer(request).then(
      ([status, reply]) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply)),
      (error) => response.writeHead(500).end(JSON.stringify({ status: { error: String(error) } })),
    );
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  function thaw(): void {
    frozen?.thaw();
    frozen = undefined;
  }

  async function kill(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
    frozen = undefined;
  }

  return {
    settings: { storage: { vectors: 'qdrant' as const }, qdrant: { url: `http://127.0.0.1:${port}` } },
    secrets: { qdrantApiKey: apiKey },
    collections,
    violations,
    requests,
    /** Drops every connection, and keeps the data for `restart`. */
    kill,
    async restart() {
      await kill();
      await once(server.listen(port, '127.0.0.1'), 'listening');
    },
    /** It takes requests, and answers none until `thaw`. */
    freeze() {
      let release = () => {};
      const thawed = new Promise<void>((resolve) => (release = resolve));
      frozen ??= { thawed, thaw: release };
    },
    thaw,
    /** Fails if any traffic broke the OpenAPI file. */
    async stop() {
      await kill();
      if (violations.length > 0) throw new Error(`Not what Qdrant ${version} allows:\n${violations.join('\n')}`);
    },
  };
}
