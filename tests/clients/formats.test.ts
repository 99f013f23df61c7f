import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SyntaxProblem, type ConfigFormat } from '../../app/main/clients/formats/format.ts';
import { json } from '../../app/main/clients/formats/json.ts';
import { toml } from '../../app/main/clients/formats/toml.ts';

const RUNS = { seed: 7, numRuns: 400 };
const text = fc.string({ unit: 'binary', maxLength: 12 });
const entry = fc.record({ command: text, args: fc.array(text, { maxLength: 2 }), env: fc.record({ A: text }) });

const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* a, "b\n} */ ', ' // c, {"\n', '\n\n');
const jsonObject = (members: fc.Arbitrary<string[]>) =>
  fc
    .tuple(members, fc.array(gap, { minLength: 12, maxLength: 12 }), fc.boolean())
    .map(([list, gaps, trailingComma]) => {
      const body = list.map((member) => `${gaps.pop()}${member}${gaps.pop()}`).join(',');
      return `{${body}${trailingComma && body ? ',' : ''}${gaps.pop()}}`;
    });
const OTHERS = ['"a": {"keepsake": "// no"}', '"b":[1,]', '"ghi-chú" : "/*,"'];
const jsonFile = (servers: fc.Arbitrary<string[]>) =>
  jsonObject(
    jsonObject(servers).chain((object) => fc.shuffledSubarray([...OTHERS, `"servers": ${object}`], { minLength: 4 })),
  );

const tomlFile = fc
  .tuple(
    fc.constantFrom('', 'servers.a.command = "a"\n', 'servers = {}\n', 'servers = { a = { command = "a" } } # all\n'),
    fc.shuffledSubarray(['# [servers.keepsake]', 'note = """\n[servers.keepsake]\n"""', '', '[x]\ny = 1 # z', '[[l]]']),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([servers, lines, eol]) => (servers + lines.join('\n')).replaceAll('\n', eol));

function expectRoundTrip(format: ConfigFormat, original: string, first: object, second: object) {
  const edited = format.set(format.set(original, 'servers', 'keepsake', { ...first }), 'servers', 'keepsake', {
    ...second,
  });
  const before = format.parse(original, 'servers');
  expect(format.parse(edited, 'servers')).toEqual({
    ...before,
    servers: { ...(before.servers as object), keepsake: second },
  });
  expect(format.remove(edited, 'servers', 'keepsake', false)).toBe(original);
}

it('adds to any JSON file and takes away again, to the character', () => {
  const files = jsonFile(fc.shuffledSubarray(OTHERS, { minLength: 1 }));
  fc.assert(
    fc.property(files, entry, entry, (file, first, second) => expectRoundTrip(json, file, first, second)),
    RUNS,
  );
});

it('adds to any TOML file and takes away again, to the character', () => {
  fc.assert(
    fc.property(tomlFile, entry, entry, (file, first, second) => expectRoundTrip(toml, file, first, second)),
    RUNS,
  );
});

it('removes our entry from wherever it stands in JSON, and no comment with it', () => {
  const files = jsonFile(fc.shuffledSubarray([...OTHERS, '"keepsake": {}', '"keepsake": 2']));
  const comments = (file: string) => file.match(/\/\* a|\/\/ c/g);
  fc.assert(
    fc.property(files, (file) => {
      const expected = json.parse(file, 'servers') as { servers: { keepsake?: unknown } };
      delete expected.servers.keepsake;
      const edited = json.remove(file, 'servers', 'keepsake', false);
      expect(json.parse(edited, 'servers')).toEqual(expected);
      expect(comments(edited)).toEqual(comments(file));
    }),
    RUNS,
  );
});

it.each([
  ['JSON', json, jsonFile(fc.shuffledSubarray(OTHERS))],
  ['TOML', toml, tomlFile],
])('either edits damaged %s correctly or says where it breaks', (_name, format, files) => {
  const damage = fc.constantFrom('', '"', '{', '}', '[', ',', '=', '/*', '#', '\\', '\0', '\n', '\r');
  fc.assert(
    fc.property(files, fc.nat(200), fc.nat(4), damage, (file, at, cut, inserted) => {
      const damaged = file.slice(0, at) + inserted + file.slice(at + cut);
      try {
        format.parse(damaged, 'servers');
      } catch (error) {
        expect(error).toBeInstanceOf(SyntaxProblem);
        return;
      }
      const edited = format.set(damaged, 'servers', 'keepsake', { command: 'k' });
      expect(format.parse(edited, 'servers')).toMatchObject({ servers: { keepsake: { command: 'k' } } });
    }),
    RUNS,
  );
});
