// The real driver, announcing each commit of a write. See kill-at-step.js.
import { DatabaseSync as Real } from '@photostructure/sqlite';

export function DatabaseSync(...args) {
  const database = new Real(...args);
  let isWriting = false;
  function notice(sql) {
    if (sql.startsWith('BEGIN')) isWriting = sql.includes('IMMEDIATE');
    if (isWriting && sql.endsWith('COMMIT')) process.emit('keepsake-test-step');
  }
  const [exec, prepare] = [database.exec.bind(database), database.prepare.bind(database)];
  return Object.defineProperties(database, {
    exec: { value: (sql) => (notice(sql), exec(sql)) },
    prepare: {
      value(sql) {
        const statement = prepare(sql);
        const run = statement.run.bind(statement);
        return Object.defineProperty(statement, 'run', { value: (...values) => (notice(sql), run(...values)) });
      },
    },
  });
}
