import { loadConfig } from '../../mcp/config/config.ts';
import { patchSettings, readSettings, saveSecrets, saveSettings } from '../../mcp/config/settings-file.ts';
import type { settingsOperations } from '../../shared/operations/settings.ts';
import type { HandlersOf } from './context.ts';

export const settingsHandlers: HandlersOf<typeof settingsOperations> = {
  'settings.get'(_input, { keepsake }) {
    const { settings, secrets } = loadConfig(keepsake.source);
    const saved = {
      neo4jPassword: Boolean(secrets.neo4jPassword),
      postgresPassword: Boolean(secrets.postgresPassword),
      qdrantApiKey: Boolean(secrets.qdrantApiKey),
      openaiApiKey: Boolean(secrets.openaiApiKey),
    };
    return { settings, saved };
  },

  async 'settings.update'({ openaiApiKey, ...patch }, { keepsake, host }) {
    const { home } = keepsake.source;
    // Refuses a bad value before anything has changed.
    const before = readSettings(home);
    const after = patchSettings(before, patch);
    if (patch.startAtLogin !== undefined) await host.setStartAtLogin?.(patch.startAtLogin);
    // A saved key is for the address that it was saved with, and never follows to another.
    const hasMoved = after.embedding.openaiBaseUrl !== before.embedding.openaiBaseUrl;
    if (hasMoved) saveSecrets(home, { openaiApiKey: '' });
    saveSettings(home, patch);
    if (openaiApiKey !== undefined) saveSecrets(home, { openaiApiKey });
    return null;
  },
};
