import type { OperationName, Reply } from './index.ts';

/** What the native menus and the tray ask of the screen. */
export type MenuCommand = 'new-memory' | 'search' | 'import' | 'export' | 'back-up' | 'health' | 'settings';

export type AppEvent =
  /** Data or settings changed, here or in another process, so whatever is on screen may be stale. */
  | { type: 'changed' }
  /** From an operation that is still running. */
  | { type: 'progress'; operation: OperationName; label: string; done?: number; total?: number }
  | { type: 'command'; command: MenuCommand };

export type AppEventListener = (event: AppEvent) => void;

/** What a transport carries between a screen and the back end. */
export interface Bridge {
  call(name: string, input: unknown): Promise<Reply>;
  /** Gives the function that ends the subscription. */
  subscribe(listener: AppEventListener): () => void;
}
