// Everything that a screen can ask of the back end. IPC and HTTP both dispatch from this table.
import type { z } from 'zod';
import type { Failure } from '../errors.ts';
import { clientOperations } from './clients.ts';
import { hostOperations } from './host.ts';
import { memoryOperations } from './memories.ts';

export const operations = { ...clientOperations, ...hostOperations, ...memoryOperations };

export type Operations = typeof operations;
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]['input']>;
export type OutputOf<Name extends OperationName> = z.output<Operations[Name]['output']>;

export type Reply<Value = unknown> = { ok: true; value: Value } | { ok: false; error: Failure };
