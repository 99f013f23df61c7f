// Each test changes one signal. The embedder is `hash`, which knows only words.
import { expect, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import { contentsOf, createGraph, DAY, remember, times } from '../support/shapes.ts';

const app = sharedServer();

async function recall(query: string, args = {}) {
  await app.indexed();
  return contentsOf(await app.call('recall', { query, ...args }));
}

async function converse(session: string, ...turns: string[]) {
  const ids: string[] = [];
  for (const turn of turns) ids.push(await remember(app, turn, { kind: 'episodic', session }));
  return ids;
}

const happened = (content: string, occurred_at: string | number) =>
  remember(app, content, { kind: 'episodic', occurred_at });

test('an answer is found by the question before it, in its own session only, until it is forgotten', async () => {
  await converse('a', 'Where did you go on holiday?');
  await converse('b', 'The printer is jammed');
  const [memory_id] = await converse('a', 'Lisbon, with my sister');
  expect((await recall('holiday')).sort()).toEqual(['Lisbon, with my sister', 'Where did you go on holiday?']);
  await app.call('forget_memory', { memory_id });
  expect(await recall('holiday')).toEqual(['Where did you go on holiday?']);
});

test('notes that only share a session do not bring each other along', async () => {
  for (const note of ['Holiday starts soon', 'The printer is jammed']) await remember(app, note, { session: 'a' });
  expect(await recall('holiday')).toEqual(['Holiday starts soon']);
});

test("a speaker's own words come before words said to them", async () => {
  await converse('filler', ...times(8, (at) => [`Mai: Hello ${at}`, `Tom: Hi ${at}`]).flat());
  const [mai, tom] = ['Mai: Tom, I like green tea', 'Tom: Mai, I like black tea'];
  await converse('a', mai);
  await converse('b', tom);
  expect((await recall('Which tea does Mai like?'))[0]).toBe(mai);
  expect((await recall('Which tea does Tom like?'))[0]).toBe(tom);
});

test.each([
  ['dinner on 8 May 2023', 'noodles'],
  ['dinner on 2023-05-25', 'curry'],
  ['dinner in September', 'soup'],
  ['dinner in 2021', 'pizza'],
  ['dinner in the last week of September 2022', 'soup'],
  ['2023年5月8日 dinner', 'noodles'],
  ['dinner tháng 9 năm 2022', 'soup'],
])('a date boosts and does not filter: %s', async (query, dish) => {
  const meals = { pizza: '2021-02-10', soup: '2022-09-27', noodles: '2023-05-08', curry: '2023-05-25' };
  for (const [name, day] of Object.entries(meals)) await happened(`Dinner was ${name}`, `${day}T12:00:00Z`);
  const found = await recall(query);
  expect([found[0], found.length]).toEqual([`Dinner was ${dish}`, 4]);
});

test('a question with only a time to go by lists what happened then', async () => {
  const now = app.clock.advance(0);
  await happened('Fixed the gate', now - 7 * DAY);
  await happened('Painted the shed', now - 40 * DAY);
  for (const query of ['What happened last week?', '我上周做了什么', 'tuần trước tôi làm gì'])
    expect(await recall(query), query).toEqual(['Fixed the gate']);
  expect(await recall('Did it snow last week?')).toEqual([]);
});

test('one wordy session does not crowd out another', async () => {
  const padding = times(300, (at) => `word${at}`).join(' ');
  await converse('brief', `Herons nest here ${padding}`);
  await converse('wordy', ...times(6, (at) => `Herons nest there ${at} ${padding}`));
  expect((await recall('herons', { limit: 3 })).join()).toContain('Herons nest here');
});

test('a quoted phrase beats the same words apart', async () => {
  const [dog, house] = ['The house dog is asleep', 'The dog house is asleep'];
  for (const note of [dog, house]) await remember(app, note);
  expect((await recall('what do we have on the "house dog"?'))[0]).toBe(dog);
  expect((await recall('what do we have on the "dog house"?'))[0]).toBe(house);
});

test('a relation leads to the memory about what the question means', async () => {
  const [atlas, beacon] = ['Atlas has a deadline in spring', 'Beacon has a deadline soon'];
  for (const note of [atlas, beacon]) await remember(app, note);
  await createGraph(app, ['Mai', 'Atlas']);
  const query = "When is the deadline of Mai's project?";
  expect(await recall(query)).toEqual([beacon, atlas]);
  await app.call('create_relations', { relations: [{ from: 'Mai', to: 'Atlas', relationType: 'leads' }] });
  expect(await recall(query)).toEqual([atlas, beacon]);
});

test('so does a fact', async () => {
  const [atlas, beacon] = ['Atlas has a deadline in spring', 'Beacon has a deadline soon'];
  for (const note of [atlas, beacon]) await remember(app, note);
  const memory_id = await remember(app, 'Mai took over the migration');
  const deadlines = async () => (await recall("When is Mai's deadline?")).filter((text) => text.includes('deadline'));
  expect(await deadlines()).toEqual([beacon, atlas]);
  await app.call('remember_facts', { memory_id, facts: [{ subject: 'Mai', predicate: 'leads', object: 'Atlas' }] });
  expect(await deadlines()).toEqual([atlas, beacon]);
});

test('importance breaks a tie, and does not beat a better match', async () => {
  await remember(app, 'Gate code is 1111', { importance: 1 });
  await remember(app, 'Gate code is 2222', { importance: 0 });
  expect((await recall('gate code'))[0]).toBe('Gate code is 1111');
  expect((await recall('gate code 2222'))[0]).toBe('Gate code is 2222');
});

test('paging through many matches gives each once, with falling scores', async () => {
  await Promise.all(times(300, (at) => remember(app, `Ticket ${at} is about ${'billing '.repeat(1 + (at % 7))}`)));
  await app.indexed();
  const found = (await app.pages('recall', { query: 'billing', limit: 40 })).flatMap(({ memories }) => memories);
  expect([found.length, new Set(found.map(({ memory_id }) => memory_id)).size]).toEqual([300, 300]);
  const scores = found.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
});
