export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export class SyntaxProblem extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Edits one entry under a top-level key by splicing text, so that every other character stays as it is. */
export interface ConfigFormat {
  /** Throws a SyntaxProblem, also when `key` holds something other than a table. */
  parse(text: string, key: string): Table;
  set(text: string, key: string, name: string, entry: Table): string;
  /** With `dropEmptyKey`, the key goes too if nothing else is left in it. */
  remove(text: string, key: string, name: string, dropEmptyKey: boolean): string;
}

export const lineEndingOf = (text: string): string => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';

export const splice = (text: string, start: number, end: number, inserted = ''): string =>
  text.slice(0, start) + inserted + text.slice(end);
