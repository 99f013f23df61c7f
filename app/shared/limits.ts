export const LIMITS = {
  text: 100_000,
  name: 500,
  batch: 1_000,
  metadataBytes: 64 * 1024,
  metadataDepth: 16,
} as const;

export const DEFAULT_WORKSPACE = 'default';
export const DAY_MS = 86_400_000;
