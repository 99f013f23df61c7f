import { expect, test } from 'vitest';
import { cosine, testModels } from './support.ts';

test.each([
  ['Billing runs on Postgres', 'postgres billing', 'It is on the shelf that we have'],
  ['What is the plan for the launch?', 'launch plans', 'What is the name for the dog?'],
  ['下周三部署redis集群', '部署集群', '我们的猫在睡觉'],
  ['Họp ở Đà Nẵng', 'hop da nang', 'Con mèo ở nhà'],
])('%s is near its words and far from other text', async (text, near, far) => {
  const { embed, embedder } = testModels({});
  const [vector, nearVector, farVector] = await embed(text, near, far);
  expect(cosine(vector, nearVector)).toBeGreaterThan(embedder.unrelatedBelow);
  expect(cosine(vector, farVector)).toBeLessThan(embedder.unrelatedBelow);
});

test.each([null, 8, 1536])('any text gets a unit vector at size %s', async (dimensions) => {
  const { embed, embedder } = testModels({ settings: { embedding: { dimensions } } });
  expect(embedder.model).toBe(`hash-${dimensions ?? 384}`);
  for (const vector of await embed('', 'the', '?!', '\ud800', 'tea '.repeat(5000))) {
    expect(vector).toHaveLength(dimensions ?? 384);
    expect(cosine(vector, vector)).toBeCloseTo(1, 5);
  }
});
