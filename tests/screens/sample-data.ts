// A few months of an invented developer's memories, written by several clients through the real server.
import { DAY_MS } from '../../app/shared/limits.ts';
import { makeClock } from '../support/clock.ts';
import type { ScratchHome } from '../support/home.ts';
import { startServer, type Server } from '../support/server.ts';

const ENTITIES: [type: string, names: string[]][] = [
  ['project', ['Storefront', 'Mobile app', 'Admin console', 'Data pipeline']],
  [
    'service',
    ['Checkout API', 'Catalog API', 'Search service', 'Auth service', 'Billing worker', 'Email worker', 'Image proxy'],
  ],
  ['database', ['Orders DB', 'Catalog DB', 'Session cache', 'Warehouse', 'Event queue']],
  ['tool', ['TypeScript', 'React', 'Next.js', 'Go', 'Postgres', 'Redis', 'Terraform', 'Playwright', 'Swift', 'dbt']],
  ['team', ['Payments team', 'Platform team', 'Growth team', 'Data team']],
  ['environment', ['Staging', 'Production']],
];

const OBSERVATIONS: Record<string, string[]> = {
  'Checkout API': [
    'Every request needs an idempotency key',
    'Its p95 budget is 300 ms',
    'Retries card payments twice, then asks for another method',
  ],
  Storefront: ['The public shop, rendered on the server'],
  'Orders DB': ['Partitioned by month', 'Migrations must be safe to run while serving'],
};

/** By how many days ago they were last confirmed. */
const RELATIONS: [days: number, triples: string][] = [
  [95, 'Admin console|calls|Image proxy; Growth team|owns|Email worker'],
  [
    50,
    'Mobile app|written in|Swift; Mobile app|calls|Catalog API; Mobile app|calls|Auth service; Admin console|built with|React; Admin console|calls|Catalog API; Platform team|uses|Terraform; Terraform|provisions|Staging; Terraform|provisions|Production',
  ],
  [
    24,
    'Data pipeline|built with|dbt; Data pipeline|loads|Warehouse; Data pipeline|reads|Event queue; Data team|owns|Data pipeline; Data team|owns|Warehouse; Catalog API|stores in|Catalog DB; Catalog DB|runs on|Postgres; Search service|indexes|Catalog DB; Platform team|owns|Auth service; Auth service|stores in|Session cache; Session cache|runs on|Redis; Email worker|reads|Event queue',
  ],
  [
    3,
    'Storefront|built with|Next.js; Next.js|built on|React; Storefront|written in|TypeScript; Storefront|tested with|Playwright; Storefront|calls|Checkout API; Storefront|calls|Catalog API; Storefront|calls|Search service; Storefront|calls|Image proxy; Growth team|owns|Storefront; Checkout API|written in|Go; Checkout API|stores in|Orders DB; Checkout API|calls|Auth service; Checkout API|publishes to|Event queue; Checkout API|deployed to|Production; Payments team|owns|Checkout API; Payments team|owns|Billing worker; Billing worker|reads|Event queue; Billing worker|written in|Go; Orders DB|runs on|Postgres',
  ],
];

type Note = [daysAgo: number, client: number, content: string, more?: Record<string, unknown>];
const [DESKTOP, CURSOR, CODE] = [0, 1, 2];

const NOTES: Note[] = [
  [41, DESKTOP, 'Prefers short answers with the code first and the explanation after.', { tags: ['style'] }],
  [
    33,
    CODE,
    'Money is stored as integer cents with a currency code, never as a float.',
    { project: 'checkout', tags: ['conventions'] },
  ],
  [26, CURSOR, 'The staging database runs in eu-west-1.', { project: 'infra', tags: ['staging'] }],
  [19, CURSOR, 'Use pnpm rather than npm in all of the TypeScript repositories.', { tags: ['tooling'] }],
  [
    12,
    DESKTOP,
    'No meetings before 11:00 on Tuesdays and Thursdays: those mornings are for focused work.',
    { tags: ['calendar'] },
  ],
  [
    6,
    CODE,
    'Checkout was down for 14 minutes because a migration locked the orders table. Indexes are now built concurrently.',
    { kind: 'episodic', project: 'checkout', tags: ['incident', 'postgres'] },
  ],
  [
    4,
    CURSOR,
    'To run the end-to-end tests locally, start the mock payment server first, then run pnpm e2e.',
    { kind: 'procedural', project: 'storefront', tags: ['testing'] },
  ],
  [2.2, CODE, 'Staging moved to eu-central-1, to sit beside production.', { project: 'infra', tags: ['staging'] }],
  [
    1.1,
    DESKTOP,
    'Chose server-side rendering for product pages, since search traffic matters more than hosting cost.',
    { kind: 'episodic', project: 'storefront', tags: ['decision'] },
  ],
  [0.2, CODE, 'Use pnpm rather than npm in all of the TypeScript repos.', { tags: ['pnpm'] }],
  [
    0.12,
    CURSOR,
    'Commit subjects are imperative and under 60 characters. The body says why.',
    { tags: ['git', 'style'] },
  ],
  [
    0.05,
    CODE,
    'To release checkout: merge to main, wait for the canary to hold for 10 minutes, then promote it.',
    { kind: 'procedural', project: 'checkout', tags: ['deploy', 'runbook'], importance: 0.9 },
  ],
];

export const RELEASE_NOTE =
  'To release checkout: merge to main, wait for the canary to hold for 30 minutes, then promote it. Never on a Friday.';

async function writeGraph(server: Server, at: (daysAgo: number) => void): Promise<void> {
  const typeOf = new Map(ENTITIES.flatMap(([type, names]) => names.map((name) => [name, type] as const)));
  for (const [days, triples] of RELATIONS) {
    at(days);
    const relations = triples.split('; ').map((triple) => {
      const [from = '', relationType, to = ''] = triple.split('|');
      return { from, relationType, to, confidence: 0.95 };
    });
    const names = new Set(relations.flatMap(({ from, to }) => [from, to]));
    const entities = [...names].map((name) => ({
      name,
      entityType: typeOf.get(name),
      observations: OBSERVATIONS[name] ?? [],
    }));
    await server.call('create_entities', { entities });
    await server.call('create_relations', { relations });
  }
}

export async function writeSampleData(home: ScratchHome): Promise<void> {
  const clock = makeClock(home);
  const now = Date.now();
  const at = (daysAgo: number) => void clock.set(Math.round(now - daysAgo * DAY_MS));
  const names = ['claude-ai', 'cursor-vscode', 'claude-code'];
  const servers = await Promise.all(names.map((clientName) => startServer(home, { clock, clientName })));
  const [desktop, cursor, code] = servers as [Server, Server, Server];
  try {
    await writeGraph(code, at);
    const ids: string[] = [];
    for (const [daysAgo, client, content, more] of NOTES) {
      at(daysAgo);
      ids.push((await servers[client]!.call('remember', { content, ...more })).memory_id);
    }
    const fact = (server: Server, note: number, subject: string, predicate: string, object: string) =>
      server.call('remember_facts', { memory_id: ids.at(note), facts: [{ subject, predicate, object }] });
    await fact(cursor, 2, 'Staging', 'runs in', 'eu-west-1');
    await fact(code, 7, 'Staging', 'runs in', 'eu-central-1');
    at(0.02);
    await cursor.call('update_memory', { memory_id: ids.at(-1), expected_version: 1, content: RELEASE_NOTE });
    await fact(cursor, -1, 'Checkout canary', 'holds for', '30 minutes');
    clock.set(0);
    await desktop.call('recall', { query: 'how do we release checkout' });
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
