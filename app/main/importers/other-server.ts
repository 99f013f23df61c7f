// Imports from a memory server that was found in a client's config.
import { KeepsakeError } from '../../shared/errors.ts';
import type { Installation } from '../clients/installation.ts';
import { findOtherServers } from '../clients/other-servers.ts';
import { sourceOfText } from './detect.ts';
import type { ImportSource } from './source.ts';
import { openTextFile } from './text-input.ts';

export async function sourceOfServer({ machine }: Installation, id: string): Promise<ImportSource> {
  const server = findOtherServers(machine).find((found) => found.id === id);
  if (!server) throw new KeepsakeError('NOT_FOUND', "That server is no longer in any client's config.");
  if (server.kind !== 'reference') {
    throw new KeepsakeError(
      'INVALID_INPUT',
      `Keepsake cannot read the tables of ${server.name}. Save its memories as CSV with a "content" column, and import that.`,
    );
  }
  if (!server.dataFile) {
    throw new KeepsakeError(
      'NOT_FOUND',
      `The data file of ${server.name} was not found. Import its memory.jsonl as a file.`,
    );
  }
  return sourceOfText(await openTextFile(server.dataFile));
}
