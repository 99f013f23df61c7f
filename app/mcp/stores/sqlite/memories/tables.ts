import { factRecord, markRecord, memoryRecord, type Fact, type Mark, type Memory } from '../../../../shared/records.ts';
import { dateOf, dedupeKeyOf, factKeyOf, memoryTerms } from '../../../memories/keys.ts';
import { labelsOf } from '../../../search/labels.ts';
import { addToSize } from '../common-tables.ts';
import { workspaceTerms } from '../full-text.ts';
import { plainTable, Table, type KeptTable } from '../table.ts';

/** Labels share the term index. Analysis turns a no-break space into a space, so no term starts with one. */
export const labelTerm = (label: string): string => `\u00a0${label}`;

const memoryTable = new Table<Memory>({
  name: 'memories',
  shape: memoryRecord.shape,
  key: ['id', 'version'],
  json: ['tags', 'metadata'],
  derived: { date: dateOf, dedupeKey: dedupeKeyOf },
});

export const memories: KeptTable<Memory> = {
  table: memoryTable,
  put(db, rows) {
    for (const memory of rows) {
      const existingRow = memoryTable.rowNumberOf(db, memory);
      const insertedRow = memoryTable.upsert(db, memory);
      const terms = workspaceTerms(memory.workspace).document([
        ...memoryTerms(memory),
        ...labelsOf(memory).map(labelTerm),
      ]);
      if (existingRow !== undefined) db.run('DELETE FROM memory_terms WHERE rowid = ?', existingRow);
      else if (memory.version === 1) addToSize(db, memory.workspace, 1);
      db.run('INSERT INTO memory_terms (rowid, terms) VALUES (?, ?)', existingRow ?? insertedRow, terms);
    }
  },
  erase(db, rows) {
    for (const memory of rows) {
      const row = memoryTable.rowNumberOf(db, memory);
      if (row === undefined) continue;
      memoryTable.delete(db, memory);
      db.run('DELETE FROM memory_terms WHERE rowid = ?', row);
      if (memory.version === 1) addToSize(db, memory.workspace, -1);
    }
  },
};

export const facts = plainTable(
  new Table<Fact>({ name: 'facts', shape: factRecord.shape, key: ['id'], derived: { factKey: factKeyOf } }),
);

export const marks = plainTable(
  new Table<Mark>({ name: 'marks', shape: markRecord.shape, key: ['workspace', 'kind', 'key'] }),
);
