import {
  entityRecord,
  observationRecord,
  relationRecord,
  type Entity,
  type Observation,
  type Relation,
} from '../../../../shared/records.ts';
import { headingOf, mentionKey, namesOf, textKeyOf } from '../../../graph/keys.ts';
import { labelsOf } from '../../../search/labels.ts';
import { foldCase, plainWords } from '../../../search/terms.ts';
import type { Connection } from '../connection.ts';
import { plainTable, Table, type KeptTable } from '../table.ts';
import { syncPassage, typeLabel } from './passages.ts';

const entityTable = new Table<Entity>({
  name: 'entities',
  shape: entityRecord.shape,
  key: ['id', 'version'],
  json: ['aliases', 'tags', 'metadata'],
});

const observationTable = new Table<Observation>({
  name: 'observations',
  shape: observationRecord.shape,
  key: ['id'],
  json: ['metadata'],
  derived: { textKey: ({ text }) => textKeyOf(text) },
});

function syncHeadings(db: Connection, changed: readonly Entity[]): void {
  for (const id of new Set(changed.map((entity) => entity.id))) {
    const [live] = entityTable.select(db, 'WHERE id = ? AND validTo IS NULL', id);
    const heading = live && {
      entityId: id,
      workspace: live.workspace,
      text: headingOf(live),
      labels: [typeLabel(foldCase(live.entityType)), ...labelsOf(live)],
    };
    syncPassage(db, id, heading ?? null);
  }
}

function dropNames(db: Connection, entity: Entity): number | undefined {
  const row = entityTable.rowNumberOf(db, entity);
  if (row !== undefined) db.run('DELETE FROM entity_names WHERE entityRow = ?', row);
  return row;
}

export const entities: KeptTable<Entity> = {
  table: entityTable,
  put(db, rows) {
    for (const entity of rows) {
      const existingRow = dropNames(db, entity);
      const insertedRow = entityTable.upsert(db, entity);
      for (const name of new Set(namesOf(entity))) {
        const values = [name, entity.workspace, mentionKey(plainWords(name)), Number(entity.validTo === null)];
        db.run('INSERT INTO entity_names VALUES (?, ?, ?, ?, ?)', existingRow ?? insertedRow, ...values);
      }
    }
    syncHeadings(db, rows);
  },
  erase(db, rows) {
    for (const entity of rows) {
      dropNames(db, entity);
      entityTable.delete(db, entity);
    }
    syncHeadings(db, rows);
  },
};

export const observations: KeptTable<Observation> = {
  table: observationTable,
  put(db, rows) {
    for (const observation of rows) {
      observationTable.upsert(db, observation);
      const isLive = observation.removedIn === null;
      syncPassage(db, observation.id, isLive ? { ...observation, labels: labelsOf(observation) } : null);
    }
  },
  erase(db, rows) {
    for (const observation of rows) {
      observationTable.delete(db, observation);
      syncPassage(db, observation.id, null);
    }
  },
};

export const relations = plainTable(
  new Table<Relation>({ name: 'relations', shape: relationRecord.shape, key: ['id', 'version'], json: ['metadata'] }),
);
