import { rotate } from './encoding.ts';
import { SCAN_KERNEL } from './scan-kernel.generated.ts';

const PAGE_BYTES = 65_536;
const TOP_MAGNITUDE = 7;
/** The magnitude, in standard deviations, that takes the top level. */
const TOP_DEVIATIONS = 2.8;

type Scan = (sketch: number, width: number, count: number, out: number) => void;

/** The sketches of one workspace's vectors, held in memory to find the few worth an exact comparison. */
export class Sketches {
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly scan: Scan;
  /** The stored row of each sketch, rising. */
  private readonly rows: number[] = [];
  private readonly start: number;
  /** How many of the rows are known to have been deleted since. */
  stale = 0;

  constructor(private readonly width: number) {
    const kernel = new WebAssembly.Module(Buffer.from(SCAN_KERNEL, 'base64'));
    this.scan = new WebAssembly.Instance(kernel, { host: { memory: this.memory } }).exports.scan as Scan;
    this.start = width * 4;
  }

  get count(): number {
    return this.rows.length;
  }

  get lastRow(): number {
    return this.rows.at(-1) ?? 0;
  }

  private get end(): number {
    return this.start + this.count * this.width;
  }

  append(rows: readonly number[], sketches: Uint8Array): void {
    const at = this.end;
    for (const row of rows) this.rows.push(row);
    const missing = this.end + this.count * 2 - this.memory.buffer.byteLength;
    if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE_BYTES));
    new Uint8Array(this.memory.buffer).set(sketches, at);
  }

  private writeQuery(vector: Float32Array): void {
    const rotated = rotate(vector);
    const deviation = Math.sqrt(rotated.reduce((sum, value) => sum + value * value, 0) / rotated.length);
    const query = new Uint8Array(this.memory.buffer, 0, this.start).fill(0);
    rotated.forEach((value, index) => {
      const magnitude = Math.min(
        TOP_MAGNITUDE,
        Math.round((Math.abs(value) / deviation / TOP_DEVIATIONS) * TOP_MAGNITUDE),
      );
      const planes = (magnitude << 1) | Number(value > 0);
      const byte = (index >> 6) * 32 + ((index >> 3) & 7);
      for (let plane = 0; plane < 4; plane++) query[byte + plane * 8]! |= ((planes >> plane) & 1) << (index & 7);
    });
  }

  /** The rows of the `wanted` sketches nearest to the vector, in no order. */
  nearest(vector: Float32Array, wanted: number): readonly number[] {
    if (wanted >= this.count) return this.rows;
    this.writeQuery(vector);
    this.scan(this.start, this.width, this.count, this.end);
    const distances = new Uint16Array(this.memory.buffer, this.end, this.count);

    const tally = new Uint32Array(this.width * 8 * TOP_MAGNITUDE + 1);
    for (let index = 0; index < distances.length; index++) tally[distances[index]!]!++;
    let cutoff = 0;
    let room = wanted;
    while (tally[cutoff]! < room) room -= tally[cutoff++]!;

    const nearest: number[] = [];
    for (let index = distances.length - 1; index >= 0; index--) {
      const distance = distances[index]!;
      if (distance < cutoff || (distance === cutoff && room-- > 0)) nearest.push(this.rows[index]!);
    }
    return nearest;
  }
}
