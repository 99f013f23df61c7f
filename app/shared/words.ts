// Amounts in words, for the screens and the terminal alike.
const NOUNS = {
  memories: 'memory',
  facts: 'fact',
  entities: 'entity',
  observations: 'observation',
  relations: 'relation',
} as const;

export const count = (n: number, one: string, many = `${one}s`): string =>
  `${n.toLocaleString()} ${n === 1 ? one : many}`;

const listOf = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Such as "3 memories and 1 entity". Zeros are left out. */
export function describeCounts(counts: Partial<Record<keyof typeof NOUNS, number>>, none = 'nothing'): string {
  const parts = Object.entries(NOUNS).flatMap(([many, one]) => {
    const n = counts[many as keyof typeof NOUNS];
    return n ? [count(n, one, many)] : [];
  });
  return parts.length > 0 ? listOf(parts) : none;
}

export function fileSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
