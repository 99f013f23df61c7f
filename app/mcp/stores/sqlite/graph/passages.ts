import { foldCase, termsOf } from '../../../search/terms.ts';
import { addToSize } from '../common-tables.ts';
import { IN_LIST, list, type Connection } from '../connection.ts';
import { workspaceTerms } from '../full-text.ts';

export interface Passage {
  entityId: string;
  workspace: string;
  text: string;
  labels: string[];
}

interface StoredPassage {
  row: number;
  id: string;
  entityId: string;
  workspace: string;
  labels: string;
  folded: string;
}

export const TRIGRAM_TABLES = { heading: 'heading_trigrams', observations: 'observation_trigrams' };

export const typeLabel = (foldedType: string): string => `type:${foldedType}`;

const trigramTableOf = (id: string, entityId: string) => TRIGRAM_TABLES[id === entityId ? 'heading' : 'observations'];

function remove(db: Connection, { row, id, entityId, workspace, labels }: StoredPassage): void {
  db.run('DELETE FROM passages WHERE row = ?', row);
  db.run('DELETE FROM passage_terms WHERE rowid = ?', row);
  db.run(`DELETE FROM ${trigramTableOf(id, entityId)} WHERE rowid = ?`, row);
  db.run(
    `DELETE FROM passage_labels WHERE entityId = ? AND label ${IN_LIST} AND passageRow = ?`,
    entityId,
    labels,
    row,
  );
  addToSize(db, workspace, -1);
}

function add(db: Connection, id: string, { entityId, workspace, text, labels }: Passage): void {
  const folded = foldCase(text);
  const sql = 'INSERT INTO passages (id, entityId, workspace, labels, folded) VALUES (?, ?, ?, ?, ?)';
  const { row } = db.run(sql, id, entityId, workspace, list(labels), folded);
  const terms = workspaceTerms(workspace).document(termsOf(text));
  db.run('INSERT INTO passage_terms (rowid, terms) VALUES (?, ?)', row, terms);
  db.run(`INSERT INTO ${trigramTableOf(id, entityId)} (rowid, text) VALUES (?, ?)`, row, folded);
  for (const label of labels) db.run('INSERT INTO passage_labels VALUES (?, ?, ?)', label, entityId, row);
  addToSize(db, workspace, 1);
}

/** Makes the search indexes hold `passage` under this id, or nothing. */
export function syncPassage(db: Connection, id: string, passage: Passage | null): void {
  const stored = db.one<StoredPassage>('SELECT * FROM passages WHERE id = ?', id);
  const isCurrent =
    stored?.entityId === passage?.entityId &&
    stored?.folded === (passage ? foldCase(passage.text) : undefined) &&
    stored?.labels === (passage ? list(passage.labels) : undefined);
  if (isCurrent) return;
  if (stored) remove(db, stored);
  if (passage) add(db, id, passage);
}

export function clearPassages(db: Connection, workspace: string): void {
  const rows = 'SELECT row FROM passages WHERE workspace = ?';
  db.run(`DELETE FROM passage_terms WHERE rowid IN (${rows})`, workspace);
  db.run(`DELETE FROM heading_trigrams WHERE rowid IN (${rows} AND id = entityId)`, workspace);
  db.run(`DELETE FROM observation_trigrams WHERE rowid IN (${rows} AND id != entityId)`, workspace);
  db.run('DELETE FROM passage_labels WHERE entityId IN (SELECT entityId FROM passages WHERE workspace = ?)', workspace);
  db.run('DELETE FROM passages WHERE workspace = ?', workspace);
}
