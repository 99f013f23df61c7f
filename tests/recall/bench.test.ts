import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConversations } from '../../bench/recall/conversations.ts';
import { hitAt, recallAt } from '../../bench/recall/scores.ts';
import { testHome } from '../support/fixtures.ts';

test('the benchmark reads turns and evidence, and drops questions that name no turn', () => {
  const file = join(testHome().scratch, 'talk.json');
  const conversation = {
    session_1_date_time: '1:56 pm on 8 May, 2023',
    session_1: [
      { speaker: 'Mai', dia_id: 'D1:1', text: 'Look', blip_caption: 'a heron' },
      { speaker: 'Tom', dia_id: 'D1:2', text: 'Nice' },
    ],
  };
  const qa = [['D1:1; D1:2'], ['D9:9'], []].map((evidence) => ({ question: 'Bird?', evidence, category: 1 }));
  writeFileSync(file, `\uFEFF${JSON.stringify([{ conversation, qa }])}`);
  const turn = { session: 'session_1', occurredAt: '2023-05-08T13:56:00.000Z' };
  const turns = [
    { ...turn, id: 'D1:1', content: 'Mai: Look [photo: a heron]' },
    { ...turn, id: 'D1:2', content: 'Tom: Nice' },
  ];
  expect(readConversations(file)).toEqual([{ turns, questions: [{ query: 'Bird?', category: '1', evidence: turns }] }]);
});

test('recall counts places, and a hit counts distinct values', () => {
  const found = [1, 1, 1, 2, 3];
  expect(recallAt(3, found, [1, 2])).toBe(0.5);
  expect([hitAt(2, found, [2]), hitAt(2, found, [3])]).toEqual([1, 0]);
});
