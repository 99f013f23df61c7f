// Local images in place of those that would be pulled. Postgres is this computer's own. For Neo4j and Qdrant a
// small web server stands in, so that their ports, volumes and health checks still run.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, type Engine } from './engine.ts';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
export const postgresVersion = () => (existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).at(-1) : undefined);

const START_POSTGRES = `set -e
export PGDATA=/var/lib/postgresql/data
if [ ! -s $PGDATA/PG_VERSION ]; then
  echo "$POSTGRES_PASSWORD" > /tmp/password
  initdb --no-sync --locale=C --encoding=UTF8 --username="$POSTGRES_USER" --pwfile=/tmp/password --auth=scram-sha-256
  echo 'host all all all scram-sha-256' >> $PGDATA/pg_hba.conf
  echo "CREATE DATABASE $POSTGRES_DB" | postgres --single postgres
fi
exec postgres -c listen_addresses='*' -c unix_socket_directories=/tmp -c jit=off`;

const WEB_SERVER = String.raw`$SIG{TERM} = sub { exit };
socket S, 2, 1, 0; setsockopt S, 1, 2, 1; bind S, pack('SnN x8', 2, $ARGV[0], 0) or die $!; listen S, 5;
while (accept C, S) { sysread C, $_, 9999; syswrite C, "HTTP/1.0 200 OK\r\n\r\nready"; close C }`;

function copyInto(root: string, path: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  cpSync(path, join(root, path), { recursive: true, dereference: true });
}

function makeRoot(root: string, programs: string[], more: string[] = []): void {
  const libraries = execFileSync('ldd', programs, { encoding: 'utf8' }).match(/\/\S+(?= \(0x)/g) ?? [];
  for (const path of new Set([...programs, ...libraries, ...more])) copyInto(root, path);
  for (const folder of ['bin', 'etc', 'tmp', 'var/lib/postgresql/data'])
    mkdirSync(join(root, folder), { recursive: true });
  symlinkSync(findProgram('bash')!, join(root, 'bin', 'sh'));
  writeFileSync(join(root, 'etc', 'passwd'), 'root:x:0:0::/:/bin/sh\npostgres:x:70:70::/tmp:/bin/sh\n');
  execFileSync('chown', ['70:70', join(root, 'tmp'), join(root, 'var/lib/postgresql/data')]);
}

/** Gives the variables that make the Compose file use them. */
export async function importImages(engine: Engine, folder: string): Promise<Record<string, string>> {
  const bash = findProgram('bash')!;
  async function load(root: string, name: string, ...changes: string[]): Promise<string> {
    execFileSync('tar', ['-cf', `${root}.tar`, '-C', root, '.']);
    await engine.docker('import', ...changes.flatMap((change) => ['--change', change]), `${root}.tar`, name);
    return name;
  }

  const version = postgresVersion();
  const [bin, lib] = [`${DEBIAN_POSTGRES}/${version}/bin`, `${DEBIAN_POSTGRES}/${version}/lib`];
  const [postgres, web] = [join(folder, 'postgres-image'), join(folder, 'web-image')];
  makeRoot(
    postgres,
    [bash, ...['postgres', 'initdb', 'pg_isready'].map((name) => join(bin, name))],
    [`/usr/share/postgresql/${version}`, '/usr/share/zoneinfo/UTC', `${lib}/plpgsql.so`, `${lib}/dict_snowball.so`],
  );
  writeFileSync(join(postgres, 'start'), START_POSTGRES);
  makeRoot(web, [bash, findProgram('wget')!, findProgram('perl')!]);
  writeFileSync(join(web, 'serve'), WEB_SERVER);

  const asPostgres = ['USER 70', `ENV PATH=${bin}:/bin`, 'CMD ["sh", "/start"]'];
  return {
    KEEPSAKE_POSTGRES_IMAGE: await load(postgres, 'local-postgres', ...asPostgres),
    KEEPSAKE_NEO4J_IMAGE: await load(web, 'local-neo4j', 'CMD ["perl", "/serve", "7474"]'),
    KEEPSAKE_QDRANT_IMAGE: await load(web, 'local-qdrant', 'CMD ["perl", "/serve", "6333"]'),
  };
}
