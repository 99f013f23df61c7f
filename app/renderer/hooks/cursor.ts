import { useState } from 'react';

/**
 * The current row of a list that changes under it. It stays on its row while others come and go, and when that row
 * leaves, it moves to the one that took its place.
 */
export function useCursor<Row>(rows: readonly Row[], keyOf: (row: Row) => string) {
  const [held, setHeld] = useState<{ key?: string; index: number }>({ index: 0 });
  const found = rows.findIndex((row) => keyOf(row) === held.key);
  const index = found >= 0 ? found : Math.min(held.index, rows.length - 1);
  const current = rows[index];
  const key = current && keyOf(current);
  if (key !== undefined && (key !== held.key || index !== held.index)) setHeld({ key, index });
  return {
    current,
    moveTo: (row: Row) => setHeld({ key: keyOf(row), index: rows.indexOf(row) }),
    rewind: () => setHeld({ index: 0 }),
  };
}
