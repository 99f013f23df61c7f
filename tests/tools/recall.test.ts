import { describe, expect, test } from 'vitest';
import { sharedServer } from '../support/fixtures.ts';
import {
  contentsOf,
  createGraph,
  DAY,
  link,
  namesOf,
  recalled,
  remember,
  stateFact,
  thing,
  times,
  triplesOf,
} from '../support/shapes.ts';
import { warningCodes, warningText } from '../support/tools.ts';

const app = sharedServer();

describe('recall', () => {
  test('filters alike with and without a query', async () => {
    await remember(app, 'note loose', { occurred_at: '2024-01-01T00:00:00Z' });
    await remember(app, 'note atlas', {
      project: 'atlas',
      kind: 'procedural',
      tags: ['ops', 'db'],
      occurred_at: '2024-02-01T00:00:00Z',
    });
    await remember(app, 'note borealis', { project: 'borealis', tags: ['ops'], metadata: { team: 'core', level: 2 } });
    await remember(app, 'note monday', { session: 'monday', kind: 'episodic', metadata: { team: 'core' } });
    await app.indexed();
    const cases = [
      [{}, 'atlas borealis loose monday'],
      [{ project: 'atlas' }, 'atlas loose monday'],
      [{ session: 'friday' }, 'atlas borealis loose'],
      [{ session: 'monday', project: 'borealis' }, 'borealis loose monday'],
      [{ kinds: ['procedural', 'episodic'] }, 'atlas monday'],
      [{ tags: ['ops'] }, 'atlas borealis'],
      [{ tags: ['ops', 'db'] }, 'atlas'],
      [{ metadata: { team: 'core' } }, 'borealis monday'],
      [{ metadata: { team: 'core', level: 2 } }, 'borealis'],
      [{ since: '2024-02-01T00:00:00Z' }, 'atlas borealis monday'],
      [{ until: Date.parse('2024-02-01T00:00:00Z') }, 'atlas loose'],
      [{ since: '2024-01-15', until: '2024-02-15' }, 'atlas'],
    ] as const;
    for (const [filter, expected] of cases) {
      for (const query of [undefined, 'note']) {
        const found = (await recalled(app, { ...filter, query })).map((content) => content.slice(5));
        expect(found.toSorted().join(' '), JSON.stringify({ ...filter, query })).toBe(expected);
      }
    }
  });

  test('lists the ten newest when there is no query', async () => {
    for (let index = 0; index < 12; index++) {
      app.clock.advance(1000);
      await remember(app, `note ${index}`);
    }
    expect(await recalled(app)).toEqual(times(10, (index) => `note ${11 - index}`));
    expect(await recalled(app, { limit: 2 })).toEqual(['note 11', 'note 10']);
  });

  test('applies filters before the limit', async () => {
    await remember(app, 'A long note that mentions tea once among many other unrelated words', { tags: ['rare'] });
    await Promise.all(times(120, (index) => remember(app, `tea ${index}`)));
    await app.indexed();
    expect(await recalled(app, { query: 'tea', tags: ['rare'], limit: 1 })).toEqual([
      expect.stringContaining('long note'),
    ]);
  });

  test('ranks the best first, and leaves out the unrelated', async () => {
    for (const content of ['Billing is monthly', 'The billing database is Postgres', 'Herons wade'])
      await remember(app, content);
    await app.indexed();
    const found = await app.call('recall', { query: 'which database did we pick for billing?' });
    expect(contentsOf(found)).toEqual(['The billing database is Postgres', 'Billing is monthly']);
    expect(found.memories[0].score).toBeGreaterThan(found.memories[1].score);
    expect(found.warnings).toEqual([]);
  });

  test('gives the entities that match, with their matching observations', async () => {
    await createGraph(app, [thing('Mai', ['Plays the cello', 'Owns a bicycle']), thing('Atlas', ['Written in Rust'])]);
    const { entities } = await app.call('recall', { query: 'cello' });
    expect(entities).toMatchObject([{ name: 'Mai', observations: ['Plays the cello'] }]);
  });
});

describe('facts', () => {
  async function twoHomes() {
    const [first, second] = [await remember(app, 'Mai settled north'), await remember(app, 'Moved south lately')];
    const calm = await stateFact(app, first, 'Mai', 'lives in', 'Hanoi');
    const clash = await stateFact(app, second, 'MAI', 'Lives In', 'Saigon');
    return { first, second, calm, clash };
  }

  test('come back with their ids', async () => {
    const facts = [
      { subject: 'Mai', predicate: 'drinks', object: 'tea' },
      { subject: 'Mai', predicate: 'owns', object: 'Atlas' },
    ];
    const saved = await app.call('remember_facts', { memory_id: await remember(app, 'About Mai'), facts });
    expect(saved).toMatchObject({ ok: true, facts, warnings: [] });
    expect(new Set(saved.facts.map((fact: any) => fact.fact_id ?? fact.id)).size).toBe(2);
  });

  test('that disagree raise a warning naming both, wherever either memory is returned', async () => {
    const { calm, clash } = await twoHomes();
    await remember(app, 'Herons wade');
    await app.indexed();
    expect(calm.warnings).toEqual([]);
    const places = [
      clash,
      await app.call('recall', { query: 'north' }),
      await app.call('recall', { query: 'south' }),
      await app.call('recall'),
      await app.call('get_context_pack', { query: 'north' }),
    ];
    for (const reply of places) expect(warningText(reply, 'CONFLICTING_FACTS')).toMatch(/Hanoi.*Saigon|Saigon.*Hanoi/s);
    expect((await app.call('recall', { query: 'herons' })).warnings).toEqual([]);
  });

  test('stop disagreeing when one memory is forgotten, except as of before', async () => {
    const before = app.clock.advance(DAY);
    const { first } = await twoHomes();
    app.clock.advance(DAY);
    await app.call('forget_memory', { memory_id: first });
    expect(warningCodes(await app.call('recall'))).not.toContain('CONFLICTING_FACTS');
    expect(warningCodes(await app.call('recall', { as_of: before + 1000 }))).toContain('CONFLICTING_FACTS');
  });

  test('do not disagree when the same, about something else, or in another workspace', async () => {
    const elsewhere = app.server.inWorkspace(`${app.workspace}-2`);
    await stateFact(elsewhere, await remember(elsewhere, 'Far'), 'Mai', 'lives in', 'Saigon');
    let notes = 0;
    for (const triple of [
      ['Mai', 'lives in', 'Hanoi'],
      ['mai', 'lives in', 'Hanoi'],
      ['Linh', 'lives in', 'Huế'],
      ['Mai', 'works in', 'Huế'],
    ] as const) {
      expect(
        (await stateFact(app, await remember(app, `Note ${notes++}`), triple[0], triple[1], triple[2])).warnings,
      ).toEqual([]);
    }
  });
});

describe('get_context_pack', () => {
  test('has every section, even when empty', async () => {
    expect(await app.call('get_context_pack')).toMatchObject({
      ok: true,
      semantic: [],
      procedural: [],
      episodic: [],
      facts: [],
      entities: [],
      relations: [],
      token_estimate: expect.any(Number),
      truncated: false,
      warnings: [],
    });
  });

  test('gathers both kinds of memory on a subject, within its scope', async () => {
    await stateFact(app, await remember(app, 'Atlas runs on Postgres'), 'Atlas', 'runs on', 'Postgres');
    await remember(app, 'Test Atlas before merging', { kind: 'procedural', project: 'p' });
    await remember(app, 'Atlas went down', { kind: 'episodic', session: 's' });
    await remember(app, 'Atlas is a moth', { project: 'other' });
    await remember(app, 'Atlas holds the sky', { session: 'other' });
    await createGraph(app, [thing('Atlas', ['A ledger']), 'Mai'], [link('Mai', 'owns', 'Atlas')]);
    const pack = await app.call('get_context_pack', { query: 'Atlas', project: 'p', session: 's' });
    expect(pack).toMatchObject({
      semantic: [{ content: 'Atlas runs on Postgres' }],
      procedural: [{ content: 'Test Atlas before merging' }],
      episodic: [{ content: 'Atlas went down' }],
      facts: [{ subject: 'Atlas', predicate: 'runs on', object: 'Postgres' }],
      truncated: false,
    });
    expect(namesOf(pack)).toContain('Atlas');
    expect(triplesOf(pack)).toEqual(['Mai owns Atlas']);
  });

  test('keeps to max_tokens, 2000 by default, and says when it left things out', async () => {
    await Promise.all(times(40, (index) => remember(app, `Rule ${index}: ${'water the plants at dawn. '.repeat(12)}`)));
    const sizes = [];
    for (const max_tokens of [400, undefined]) {
      const pack = await app.call('get_context_pack', { query: 'plants', max_tokens });
      expect(pack.truncated).toBe(true);
      expect(pack.token_estimate).toBeLessThanOrEqual(max_tokens ?? 2000);
      expect(pack.token_estimate).toBeGreaterThanOrEqual(JSON.stringify(pack.semantic).length / 5);
      sizes.push(pack.semantic.length);
    }
    expect(sizes[0]).toBeGreaterThan(0);
    expect(sizes[1]).toBeGreaterThan(3 * sizes[0]);
  });
});
