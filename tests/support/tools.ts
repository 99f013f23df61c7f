import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Failure, Warning, WarningCode } from '../../app/shared/errors.ts';
import { until } from './until.ts';

export type Args = Record<string, unknown>;
/** A tool's `structuredContent`. Typed callers name the shape that they expect instead. */
export type Data = Record<string, any>;

export interface Reply {
  data: Data;
  /** The text blocks, in order. */
  texts: string[];
  isError: boolean;
}

export interface Tools {
  /** The whole result, whether or not the call failed. */
  attempt(name: string, args?: Args): Promise<Reply>;
  /** The structured result. Throws if the call failed. */
  call<T = Data>(name: string, args?: Args): Promise<T>;
  /** The first text block, parsed. Throws if the call failed. */
  json<T = any>(name: string, args?: Args): Promise<T>;
  /** The error. Throws if the call succeeded. */
  failure(name: string, args?: Args): Promise<Failure>;
  /** Every page, following `next_cursor`. */
  pages<T = Data>(name: string, args?: Args): Promise<T[]>;
  /** Waits until no search warns of INDEX_PENDING or of degraded retrieval. */
  indexed(limitMs?: number): Promise<void>;
  /** The same tools, with this workspace in every call that names none. */
  inWorkspace(workspace: string): Tools;
}

export const warningCodes = (data: { warnings?: Warning[] }): WarningCode[] =>
  (data.warnings ?? []).map(({ code }) => code);

/** The messages of the warnings with this code, as one text. */
export const warningText = (data: { warnings?: Warning[] }, code: WarningCode): string =>
  (data.warnings ?? [])
    .filter((warning) => warning.code === code)
    .map(({ message }) => message)
    .join('\n');

const UNSETTLED: WarningCode[] = ['INDEX_PENDING', 'DEGRADED_RETRIEVAL_MODE'];

export function toolsOf(client: Client, defaults: Args = {}): Tools {
  async function attempt(name: string, args: Args = {}): Promise<Reply> {
    const result = await client.callTool({ name, arguments: { ...defaults, ...args } });
    const texts = (result.content as { text: string }[]).map(({ text }) => text);
    return { data: result.structuredContent as Data, texts, isError: result.isError === true };
  }

  async function succeed(name: string, args?: Args): Promise<Reply> {
    const reply = await attempt(name, args);
    if (reply.isError) throw new Error(`${name} failed: ${reply.texts.join(' ')}`);
    return reply;
  }

  const call = async <T = Data>(name: string, args?: Args) => (await succeed(name, args)).data as T;

  return {
    attempt,
    call,
    json: async (name, args) => JSON.parse((await succeed(name, args)).texts[0] ?? ''),
    async failure(name, args) {
      const reply = await attempt(name, args);
      if (!reply.isError) throw new Error(`${name} should have failed, but gave ${reply.texts[0]?.slice(0, 300)}`);
      return reply.data.error;
    },
    async pages<T>(name: string, args?: Args) {
      const pages = [await call(name, args)];
      const seen = new Set<string>();
      for (let cursor; (cursor = pages.at(-1)?.next_cursor); seen.add(cursor)) {
        if (seen.has(cursor)) throw new Error(`${name} gave the same cursor twice`);
        pages.push(await call(name, { ...args, cursor }));
      }
      return pages as T[];
    },
    async indexed(limitMs) {
      const isSettled = async (tool: string) =>
        !warningCodes(await call(tool, { query: 'index', limit: 1 })).some((code) => UNSETTLED.includes(code));
      await until(
        'the index catches up',
        async () => (await isSettled('recall')) && isSettled('semantic_search'),
        limitMs,
      );
    },
    inWorkspace: (workspace) => toolsOf(client, { ...defaults, workspace }),
  };
}
