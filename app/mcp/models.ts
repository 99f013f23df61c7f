import type { Config } from './config/config.ts';
import { createEmbedder } from './embeddings/index.ts';
import type { Log } from './log.ts';
import type { Embedder } from './search/embedder.ts';

export interface Models {
  embedder: Embedder;
}

export const openModels = (config: Config, log: Log): Models => ({ embedder: createEmbedder(config, log) });

export const closeModels = (models: Models): Promise<void> => models.embedder.close();
