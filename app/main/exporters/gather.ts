// Stores give their rows table by table. This sorts them by item, through files, so that memory stays bounded.
import { appendFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { groupBy } from '../../mcp/lists.ts';
import type { Batch } from '../../mcp/stores/store.ts';
import type { GraphTables, MemoryTables } from '../../shared/records.ts';
import { latestOf, type History } from './history.ts';

type Tables = GraphTables & MemoryTables;
type Rows = { [T in keyof Tables]?: Tables[T][] };
type Row = Tables[keyof Tables];

const ITEMS_PER_FILE = 2_000;
/** A relation comes after its ends. */
const SECTIONS = ['entities', 'relations', 'memories', 'marks'] as const;
type Section = (typeof SECTIONS)[number];

interface Bin {
  file: string;
  workspace: string;
  section: Section;
  size: number;
}

class Bins {
  readonly all: Bin[] = [];
  private readonly filling = new Map<string, Bin>();
  private readonly byOwner = new Map<string, Bin>();
  private readonly memoryOfFact = new Map<string, string>();

  constructor(private readonly folder: string) {}

  /** The id of the item that the row belongs to. */
  private ownerOf(row: Row): string {
    if ('entityId' in row) return row.entityId;
    if ('memoryId' in row) return row.memoryId;
    if ('targetId' in row) return this.memoryOfFact.get(row.targetId) ?? row.targetId;
    return 'id' in row ? row.id : JSON.stringify([row.workspace, row.kind, row.key]);
  }

  private binFor(table: keyof Tables, owner: string, workspace: string): Bin {
    const known = this.byOwner.get(owner);
    if (known) return known;
    const section = SECTIONS.find((name) => name === table) ?? 'marks';
    let bin = this.filling.get(`${section} ${workspace}`);
    if (!bin || bin.size >= ITEMS_PER_FILE) {
      bin = { file: join(this.folder, String(this.all.length)), workspace, section, size: 0 };
      this.all.push(bin);
      this.filling.set(`${section} ${workspace}`, bin);
    }
    bin.size++;
    this.byOwner.set(owner, bin);
    return bin;
  }

  async add({ table, rows }: Batch<Tables>, workspace: string | undefined): Promise<void> {
    const wanted = (rows as Row[]).filter((row) => workspace === undefined || row.workspace === workspace);
    const placed = wanted.map((row) => {
      const owner = this.ownerOf(row);
      if ('memoryId' in row) this.memoryOfFact.set(row.id, owner);
      return { file: this.binFor(table, owner, row.workspace).file, line: JSON.stringify([owner, table, row]) };
    });
    for (const [file, own] of groupBy(placed, ({ file }) => file)) {
      await appendFile(file, own.map(({ line }) => `${line}\n`).join(''), { mode: 0o600 });
    }
  }
}

async function readBin({ file }: Bin): Promise<Rows[]> {
  const items = new Map<string, Partial<Record<keyof Tables, Row[]>>>();
  for (const line of (await readFile(file, 'utf8')).split('\n').filter(Boolean)) {
    const [owner, table, row] = JSON.parse(line) as [string, keyof Tables, Row];
    const item = items.get(owner) ?? {};
    items.set(owner, item);
    (item[table] ??= []).push(row);
  }
  return [...items.values()] as Rows[];
}

const byVersion = <T extends { version: number }>(rows: T[]) => rows.sort((a, b) => a.version - b.version);

function toHistory(workspace: string, rows: Rows, names: ReadonlyMap<string, string>): History {
  const { entities, observations = [], relations, memories, facts = [], marks = [], audit = [] } = rows;
  if (entities) return { type: 'entity-history', workspace, versions: byVersion(entities), observations, audit };
  if (memories) return { type: 'memory-history', workspace, versions: byVersion(memories), facts, audit };
  if (!relations) return { type: 'remarks', workspace, marks, audit };
  const versions = byVersion(relations);
  const { fromId, toId } = latestOf({ versions });
  const [from, to] = [names.get(fromId) ?? fromId, names.get(toId) ?? toId];
  return { type: 'relation-history', workspace, from, to, versions, audit };
}

/** By workspace, then by section. The files are made in `scratch`, and removed at the end. */
export async function* gatherHistories(
  batches: AsyncIterable<Batch<Tables>>,
  scratch: string,
  workspace?: string,
): AsyncIterable<History> {
  const folder = await mkdtemp(join(scratch, '.keepsake-'));
  try {
    const bins = new Bins(folder);
    for await (const batch of batches) await bins.add(batch, workspace);
    const rank = ({ section }: Bin) => SECTIONS.indexOf(section);
    for (const own of groupBy(bins.all, (bin) => bin.workspace).values()) {
      const names = new Map<string, string>();
      for (const bin of own.sort((a, b) => rank(a) - rank(b))) {
        for (const rows of await readBin(bin)) {
          const item = toHistory(bin.workspace, rows, names);
          if (item.type === 'entity-history') names.set(latestOf(item).id, latestOf(item).name);
          yield item;
        }
      }
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
