export const CLIENT_IDS = [
  'claude-desktop',
  'cursor',
  'claude-code',
  'vscode',
  'windsurf',
  'codex',
  'gemini',
  'zed',
] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

/** The name of our entry in every client's list of servers. */
export const ENTRY_NAME = 'keepsake';
