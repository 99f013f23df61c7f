import { getStaticTOMLValue, ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import { isTable, lineEndingOf, splice, SyntaxProblem, type ConfigFormat, type Table } from './format.ts';

type Definition = AST.TOMLTable | AST.TOMLKeyValue;

function parseProgram(text: string): AST.TOMLProgram {
  // The parser lets this through in places, and Codex does not.
  const loneReturn = text.search(/\r(?!\n)/);
  if (loneReturn >= 0) throw new SyntaxProblem('a line ends in a lone carriage return', loneReturn);
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    throw error instanceof ParseError ? new SyntaxProblem(error.message.toLowerCase(), error.index) : error;
  }
}

/** Every table and key, outermost first, with its whole path. */
function* definitions(
  nodes: Definition[],
  parent: (string | number)[] = [],
): Generator<{ node: Definition; path: (string | number)[] }> {
  for (const node of nodes) {
    const path = node.type === 'TOMLTable' ? node.resolvedKey : [...parent, ...getStaticTOMLValue(node.key)];
    yield { node, path };
    if (node.type === 'TOMLTable') yield* definitions(node.body, path);
    else if (node.value.type === 'TOMLInlineTable') yield* definitions(node.value.body, path);
  }
}

const definitionsIn = (text: string) => [...definitions(parseProgram(text).body[0].body)];

/** A JSON string is a TOML string, except that TOML also wants DEL escaped. */
const quote = (text: string) => JSON.stringify(text).replaceAll('\x7f', '\\u007f');
const renderKey = (key: string) => (/^[\w-]+$/.test(key) ? key : quote(key));
const renderPairs = (table: Table) =>
  Object.entries(table).map(([key, value]) => `${renderKey(key)} = ${render(value)}`);

function render(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${value.map(render).join(', ')}]`;
  if (isTable(value)) return `{ ${renderPairs(value).join(', ')} }`;
  return value instanceof Date ? value.toISOString() : String(value);
}

function cut(text: string, node: Definition): string {
  const before = text.slice(0, node.range[0]);
  const after = text.slice(node.range[1]);
  if (node.parent.type === 'TOMLInlineTable') {
    return /^\s*,/.test(after) ? before + after.replace(/^\s*, ?/, '') : before.replace(/,\s*$/, '') + after;
  }
  if (after === '') return before.replace(/(?:\r?\n){1,2}$/, '');
  const lineEnd = /^[ \t]*\r?\n/.exec(after)?.[0];
  if (lineEnd === undefined) return before + after;
  const blankLineAbove = node.type === 'TOMLTable' ? /(?<=\n)\r?\n$/ : /[ \t]*$/;
  return before.replace(blankLineAbove, '') + after.slice(lineEnd.length);
}

function remove(text: string, key: string, name: string): string {
  const ours = definitionsIn(text).find(({ path }) => path[0] === key && path[1] === name);
  return ours ? remove(cut(text, ours.node), key, name) : text;
}

export const toml: ConfigFormat = {
  parse(text, key) {
    const document = getStaticTOMLValue(parseProgram(text));
    if (document[key] === undefined || isTable(document[key])) return document;
    const offset = definitionsIn(text).find(({ path }) => path[0] === key)?.node.range[0] ?? 0;
    throw new SyntaxProblem(`${key} must be a table`, offset);
  },

  set(original, key, name, entry) {
    const text = remove(original, key, name);
    const holder = definitionsIn(text).find(({ path }) => path.length === 1 && path[0] === key)?.node;
    // An inline table is closed: no later header may add to it.
    if (holder?.type === 'TOMLKeyValue' && holder.value.type === 'TOMLInlineTable') {
      const inside = holder.value.range[0] + 1;
      return splice(text, inside, inside, renderPairs({ [name]: entry }).join() + (holder.value.body[0] ? ', ' : ''));
    }
    const eol = lineEndingOf(text);
    const block = [`[${renderKey(key)}.${renderKey(name)}]`, ...renderPairs(entry)].join(eol);
    if (text === '') return block + eol;
    return text.endsWith('\n') ? text + eol + block + eol : text + eol + eol + block;
  },

  remove,
};
