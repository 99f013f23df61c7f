// The behaviour of the few Qdrant operations that Keepsake uses, in memory. Search is exact.
import { validate as isUuid } from 'uuid';

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

interface Point {
  id: string;
  vector: Record<string, number[]>;
  payload: Record<string, unknown>;
}

const COMPLETED = { operation_id: 1, status: 'completed' };

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => Math.fround(value / length));
}

function shown({ id, payload, vector }: Point, { with_payload: fields, with_vector: withVector }: any) {
  const chosen = Array.isArray(fields) ? Object.fromEntries(fields.map((key) => [key, payload[key]])) : payload;
  return { id, payload: fields ? chosen : null, vector: withVector ? vector : null };
}

export class StandInCollection {
  readonly points = new Map<string, Point>();
  readonly indexes = new Map<string, string>();

  constructor(readonly vectors: Record<string, any>) {}

  info() {
    const indexes = [...this.indexes].map(([field, type]) => [field, { data_type: type, points: this.points.size }]);
    return {
      status: 'green',
      optimizer_status: 'ok',
      points_count: this.points.size,
      segments_count: 1,
      config: {
        params: { vectors: this.vectors },
        hnsw_config: { m: 16, ef_construct: 100, full_scan_threshold: 10_000 },
        optimizer_config: {
          deleted_threshold: 0.2,
          vacuum_min_vector_number: 1000,
          default_segment_number: 0,
          flush_interval_sec: 5,
        },
        wal_config: { wal_capacity_mb: 32, wal_segments_ahead: 0 },
      },
      payload_schema: Object.fromEntries(indexes),
    };
  }

  index({ field_name, field_schema }: any) {
    this.indexes.set(field_name, field_schema);
    return COMPLETED;
  }

  upsert({ points }: { points: Point[] }) {
    for (const { id, vector } of points) {
      if (!isUuid(id) && !Number.isInteger(id)) throw new Refusal(400, `${id} is not a valid point ID`);
      for (const [name, values] of Object.entries(vector)) this.checkVector(name, values);
    }
    for (const { id, vector, payload = {} } of points) {
      const units = Object.fromEntries(Object.entries(vector).map(([name, values]) => [name, unit(values)]));
      this.points.set(id, { id, vector: units, payload });
    }
    return COMPLETED;
  }

  delete({ filter }: any) {
    for (const { id } of this.passing(filter)) this.points.delete(id);
    return COMPLETED;
  }

  retrieve(request: any) {
    return request.ids.flatMap((id: string) => (this.points.has(id) ? [shown(this.points.get(id)!, request)] : []));
  }

  scroll({ filter, limit = 10, offset, ...request }: any) {
    const rest = this.passing(filter)
      .filter(({ id }) => !offset || id >= offset)
      .sort((a, b) => (a.id < b.id ? -1 : 1));
    const points = rest.slice(0, limit).map((point) => shown(point, request));
    return { points, next_page_offset: rest[limit]?.id ?? null };
  }

  count({ filter }: any) {
    return { count: this.passing(filter).length };
  }

  nearest(name: string, vector: number[], { filter, limit = 10, ...request }: any) {
    this.checkVector(name, vector);
    const query = unit(vector);
    const scoreOf = (values: number[]) => values.reduce((sum, value, axis) => sum + value * query[axis]!, 0);
    return this.passing(filter)
      .flatMap((point) => (point.vector[name] ? [{ point, score: scoreOf(point.vector[name]) }] : []))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ point, score }) => ({ ...shown(point, request), score, version: 1 }));
  }

  private checkVector(name: string, values: number[]): void {
    const size = this.vectors[name]?.size;
    if (!size) throw new Refusal(400, `Wrong input: Not existing vector name error: ${name}`);
    if (size !== values.length) throw new Refusal(400, `Wrong input: expected dim: ${size}, got ${values.length}`);
  }

  private passing({ must = [], must_not: mustNot = [] }: any = {}): Point[] {
    const [all, none] = [must, mustNot].map((conditions: any[]) => conditions.map((one) => this.testOf(one)));
    return [...this.points.values()].filter(
      (point) => all!.every((test) => test(point)) && !none!.some((test) => test(point)),
    );
  }

  private testOf({ key, match, has_id: ids }: any): (point: Point) => boolean {
    if (ids) return ({ id }) => ids.includes(id);
    // As in strict mode, which Qdrant Cloud has on.
    if (!this.indexes.has(key)) throw new Refusal(400, `Index required but not found for "${key}"`);
    const values = new Set(match.any ?? [match.value]);
    return ({ payload }) => values.has(payload[key]);
  }
}
