import { fromMarkdown } from 'mdast-util-from-markdown';
import { beforeAll, expect, test } from 'vitest';
import { makeHome } from '../support/home.ts';
import { runCli } from '../support/cli.ts';
import { startServer } from '../support/server.ts';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entity, jsonl, openTransfer } from './support.ts';

let text: string;

beforeAll(async () => {
  const home = makeHome();
  const server = await startServer(home);
  const call = server.call.bind(server);
  const entities = ['Mai', 'May', 'Atlas', 'Gone'].map((name) => entity(name, `About ${name}`, 'shared'));
  await call('create_entities', { entities });
  const relations = ['May', 'Gone'].map((from) => ({ from, to: 'Atlas', relationType: 'owns', strength: 0 }));
  await call('create_relations', { relations });
  await call('update_relation', { relation: { ...relations[0], confidence: 0.4 } });
  await call('delete_observations', { deletions: [{ entityName: 'Atlas', observations: ['shared'] }] });
  await call('merge_entities', { from: ['May'], into: 'Mai' });
  await call('delete_entities', { entityNames: ['Gone'] });
  const { memory_id } = await call('remember', { content: 'Tea at four', tags: ['home'] });
  await call('update_memory', { memory_id, expected_version: 1, content: 'Tea at five' });
  await call('remember_facts', { memory_id, facts: [{ subject: 'tea', predicate: 'at', object: 'five' }] });
  const old = await call('remember', { content: 'Old desk', workspace: 'work' });
  await call('remember', { content: 'New desk', workspace: 'work', supersedes: old.memory_id });
  await server.stop();
  await runCli(home, ['export', 'all.json']);
  text = readFileSync(join(home.scratch, 'all.json'), 'utf8');
  home.remove();
});

/** Without the two marks that an import leaves: its connection, and its own audit entries. */
const withoutImport = (items: unknown) =>
  JSON.parse(JSON.stringify(items), (key, value) =>
    key === 'connection'
      ? undefined
      : key === 'audit'
        ? value.filter((row: any) => !row.action.endsWith('.import'))
        : value,
  );

const LIVE = { entities: 2, observations: 4, relations: 1, memories: 2, facts: 1 };
const NOTHING = { entities: [], relations: [], memories: [] };

test.each([
  ['as written', () => text],
  ['indented', () => JSON.stringify(JSON.parse(text), null, 2)],
])('the complete export round-trips %s, history included, and can be undone', async (_name, content) => {
  const { bringIn, items, live, undo } = openTransfer();
  const preview = await bringIn(content(), { dryRun: true });
  const report = await bringIn(content());
  expect(report).toMatchObject({ added: LIVE, notes: [], workspaces: ['default', 'work'] });
  expect(preview).toEqual({ ...report, connection: null, backup: null });
  const imported = await items();
  expect(withoutImport(imported)).toEqual(withoutImport(JSON.parse(text).items));

  expect(await bringIn(content())).toMatchObject({ unchanged: LIVE, addedAsHistory: 0, backup: null, notes: [] });
  expect(await items()).toEqual(imported);

  expect((await undo(report.connection)).kept).toEqual([]);
  expect(await live()).toEqual(NOTHING);
  expect((await bringIn(content())).added).toEqual(LIVE);
});

test('a copy in another workspace leaves the original alone, and is made once', async () => {
  const { bringIn, items, live } = openTransfer();
  await bringIn(text);
  const [original, present] = [await items('default'), await live()];
  expect((await bringIn(text, { workspace: 'copy' })).added).toEqual(LIVE);
  expect(await live('copy')).toEqual(present);
  expect(await items('default')).toEqual(original);
  expect((await bringIn(text, { workspace: 'copy' })).connection).toBeNull();
});

test('an entity of the same name takes the observations and relations', async () => {
  const { bringIn, live } = openTransfer();
  await bringIn(jsonl(entity('Atlas', 'Mine')));
  const preview = await bringIn(text, { dryRun: true });
  const report = await bringIn(text);
  expect(preview.added).toEqual(report.added);
  expect(report.notes[0]?.message).toContain('history was left out');
  const { entities, relations } = await live();
  expect([entities[0]?.observations, relations]).toEqual([['Mine', 'About Atlas'], ['Mai -> Atlas']]);
  expect((await bringIn(text)).connection).toBeNull();
});

test('a damaged line or a lost end of an export is reported', async () => {
  const lines = text.replace('"version":2', '"version":1').trimEnd().split('\n').slice(0, -1);
  const { notes, added } = await openTransfer().bringIn(lines.join('\n'));
  expect(notes.slice(0, 2)).toMatchObject([{ where: 'line 2' }, { where: 'the end' }]);
  expect(added.memories).toBe(2);
});

test('Markdown shows what is live, and keeps text as text', async () => {
  const { bringIn, exported } = openTransfer();
  await bringIn(text);
  await bringIn(jsonl({ content: '<img src=x> [a](b) *c*\n# d\n1. e\n```\n---' }));
  const markdown = await exported('markdown');
  expect(markdown).toMatch(
    /### Mai \(thing\)[^]*- Mai → owns → Atlas[^]*- Tea at five[^]*Fact: tea at five[^]*# Workspace work/,
  );
  expect(markdown).not.toMatch(/Gone|Old desk|four/);
  const kinds = new Set(JSON.stringify(fromMarkdown(markdown)).match(/(?<="type":")\w+/g));
  expect([...kinds].sort()).toEqual(['break', 'heading', 'list', 'listItem', 'paragraph', 'root', 'text']);
});
