import type { Config } from '../config/config.ts';
import type { Log } from '../log.ts';
import type { Embedder } from '../search/embedder.ts';
import { unavailable } from './errors.ts';
import { hashEmbedder } from './hash.ts';
import { openAiEmbedder } from './openai.ts';

export function createEmbedder({ settings, secrets }: Config, log: Log): Embedder {
  const { provider, dimensions, openaiBaseUrl, openaiModel } = settings.embedding;
  switch (provider) {
    case 'hash':
      return hashEmbedder(dimensions);
    case 'openai':
      return openAiEmbedder(
        { baseUrl: openaiBaseUrl, model: openaiModel, apiKey: secrets.openaiApiKey?.trim() },
        dimensions,
        log,
      );
    case 'local':
      return {
        ...hashEmbedder(null),
        model: 'local',
        embed: () => Promise.reject(unavailable('This build has no local model.')),
      };
  }
}
