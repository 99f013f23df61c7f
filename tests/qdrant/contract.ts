import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { hasOpenApi, NO_OPENAPI, type Version } from './stand-in/openapi.ts';
import { startQdrant, type QdrantStandIn } from './stand-in/server.ts';

/** Runs the vector index's contract on a stand-in for that version. A test file can call it once. */
export function describeContract(version: Version, searchPath: string): void {
  let qdrant: QdrantStandIn;
  beforeAll(async () => {
    qdrant = await startQdrant(version);
    vi.stubEnv('KEEPSAKE_TEST_BACKEND', JSON.stringify({ settings: qdrant.settings, secrets: qdrant.secrets }));
  });
  afterAll(() => qdrant.stop());

  describe(`on Qdrant ${version}`, async () => {
    await import('../contract/vector-index.test.ts');
  });

  test(`all of that traffic was valid for ${version}`, ({ skip }) => {
    skip(!hasOpenApi(), NO_OPENAPI);
    expect(qdrant.violations).toEqual([]);
    expect(qdrant.requests).toContainEqual(expect.stringContaining(searchPath));
  });
}
