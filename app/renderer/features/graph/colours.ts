import { useMemo, useState } from 'react';
import type { GraphNode } from '../../../shared/operations/graph.ts';

/** Each reads on both the light and the dark ground. */
const PALETTE = ['#6e6ade', '#12a594', '#e5913a', '#e0568a', '#3b9eff', '#7cb342', '#b26ad8', '#c9a227', '#e5604d'];
const OTHER = '#8b8d98';

/** Types take the colours in order of how common they were when first seen, and then keep them. */
export function useTypeColours(nodes: GraphNode[] | undefined) {
  const [known, setKnown] = useState<string[]>([]);
  const types = useMemo(() => {
    const counts = new Map<string, number>();
    for (const { entityType } of nodes ?? []) {
      const type = entityType.toLowerCase();
      counts.set(type, (counts.get(type) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1]).map(([type]) => type);
  }, [nodes]);
  const unseen = types.filter((type) => !known.includes(type));
  if (unseen.length > 0 && known.length < PALETTE.length) setKnown([...known, ...unseen].slice(0, PALETTE.length));

  const colourOf = useMemo(() => (type: string) => PALETTE[known.indexOf(type.toLowerCase())] ?? OTHER, [known]);
  return { types, legend: known.filter((type) => types.includes(type)), colourOf };
}
