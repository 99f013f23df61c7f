import { ENTRY_NAME } from '../../shared/clients.ts';
import type { EntryChoices } from '../../shared/operations/clients.ts';
import { buildEntry } from './entry.ts';
import { json } from './formats/json.ts';
import { toml } from './formats/toml.ts';
import type { Installation } from './installation.ts';
import { prepareLauncher, serverCommandOf } from './launcher.ts';

const WHAT_TO_KEEP =
  'When I state a lasting preference, a decision and its reason, or a fact about my people or projects, save it';
const NO_SECRETS = 'Never save passwords or keys.';

const MEMORY_PROMPT =
  'You have a long-term memory, Keepsake. At the start of a task, and whenever I mention something from before, ' +
  `call recall. ${WHAT_TO_KEEP} with remember, as one sentence that stands alone. If it replaces an earlier memory, ` +
  `pass that memory's id as supersedes. ${NO_SECRETS}`;

const GRAPH_PROMPT =
  'You have a long-term memory, Keepsake. At the start of a task, and whenever I mention something from before, ' +
  `call semantic_search. ${WHAT_TO_KEEP} with create_entities, and link what belongs together with ` +
  `create_relations. ${NO_SECRETS}`;

/** What to paste into a client that Keepsake cannot set up itself. */
export function snippetFor(installation: Installation, choices: EntryChoices) {
  prepareLauncher(installation);
  const entry = buildEntry({ name: 'The client' }, serverCommandOf(installation), choices);
  return {
    json: json.set('', 'mcpServers', ENTRY_NAME, entry),
    toml: toml.set('', 'mcp_servers', ENTRY_NAME, entry),
    systemPrompt: choices.tools === 'graph' ? GRAPH_PROMPT : MEMORY_PROMPT,
  };
}
