import type { VectorHit, VectorQuery } from '../../../search/vector-index.ts';
import { IN_LIST, list, type Connection } from '../connection.ts';
import { componentsOf, cosineWith, sketchBytes } from './encoding.ts';
import { Sketches } from './sketches.ts';

const LOAD_BATCH = 10_000;
const FEWEST_CANDIDATES = 300;
const CANDIDATES_PER_HIT = 3;

interface StoredVector {
  id: string;
  ownerId: string;
  vector: Uint8Array;
}

function bestHits(rows: readonly StoredVector[], query: VectorQuery): VectorHit[] {
  const best = new Map<string, VectorHit>();
  for (const { id, ownerId, vector } of rows) {
    const cosine = cosineWith(query.vector, componentsOf(vector), 0);
    if (cosine > (best.get(id)?.cosine ?? -2)) best.set(id, { id, ownerId, cosine });
  }
  return [...best.values()].sort((a, b) => b.cosine - a.cosine).slice(0, query.limit);
}

/** Scans sketches in memory, then compares the nearest exactly. Others' writes are picked up as they come. */
export class VectorSearch {
  private space = 0;
  private readonly byWorkspace = new Map<string, Sketches>();

  private sketchesOf(db: Connection, space: number, { workspace, vector }: VectorQuery): Sketches {
    if (space !== this.space) this.byWorkspace.clear();
    this.space = space;
    let sketches = this.byWorkspace.get(workspace);
    if (!sketches || sketches.stale > sketches.count / 2) {
      this.byWorkspace.set(workspace, (sketches = new Sketches(sketchBytes(vector.length))));
    }
    for (;;) {
      const batch = db.one<{ rows: string; sketches: Uint8Array | null }>(
        `SELECT json_group_array(row) AS rows, unhex(group_concat(hex(sketch), '')) AS sketches FROM (
          SELECT row, sketch FROM vectors INDEXED BY sketches
          WHERE space = ? AND workspace = ? AND row > ? ORDER BY row LIMIT ?)`,
        space,
        workspace,
        sketches.lastRow,
        LOAD_BATCH,
      );
      if (!batch?.sketches) return sketches;
      sketches.append(JSON.parse(batch.rows) as number[], batch.sketches);
    }
  }

  search(db: Connection, space: number, query: VectorQuery): VectorHit[] {
    const select = 'SELECT id, ownerId, vector FROM vectors';
    if (query.ownerIds) {
      const sql = `${select} INDEXED BY vectors_by_owner WHERE ownerId ${IN_LIST} AND space = ? AND workspace = ?`;
      return bestHits(db.all(sql, list(query.ownerIds), space, query.workspace), query);
    }
    const sketches = this.sketchesOf(db, space, query);
    const enough = Math.max(FEWEST_CANDIDATES, query.limit * CANDIDATES_PER_HIT);
    // Deleted rows and the further chunks of long texts take up places, so more may be needed.
    for (let wanted = enough; ; wanted *= 4) {
      const candidates = sketches.nearest(query.vector, wanted);
      const rows = db.all<StoredVector>(`${select} WHERE row ${IN_LIST}`, list(candidates));
      sketches.stale = Math.max(sketches.stale, candidates.length - rows.length);
      const hits = bestHits(rows, query);
      if (wanted >= sketches.count || (hits.length >= query.limit && rows.length > enough / 2)) return hits;
    }
  }
}
