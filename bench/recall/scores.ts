export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

/** The share of the wanted among the first `count` found. */
export const recallAt = <T>(count: number, found: readonly T[], wanted: readonly T[]): number =>
  mean(wanted.map((item) => Number(found.slice(0, count).includes(item))));

/** 1 if any of the wanted is among the first `count` distinct found. */
export const hitAt = <T>(count: number, found: readonly T[], wanted: readonly T[]): number =>
  Number(recallAt(count, [...new Set(found)], wanted) > 0);
