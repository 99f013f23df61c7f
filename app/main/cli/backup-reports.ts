// The words that the backup, restore, reset, purge and move commands print.
import type {
  BackupInfo,
  DataCounts,
  Outcome,
  PurgeReceipt,
  ResetPreview,
  RestorePreview,
} from '../../shared/operations/backups.ts';

const number = (count: number) => count.toLocaleString('en');
const counted = (count: number, one: string, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const listed = (heading: string, items: readonly string[]) =>
  items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];

const describeCounts = ({ memories, entities, relations, records }: DataCounts) =>
  `${counted(memories, 'memory', 'memories')}, ${counted(entities, 'entity', 'entities')} and ` +
  `${counted(relations, 'relation')} (${counted(records, 'record')} with history)`;

const contentsOf = ({ counts, problem }: BackupInfo) => (counts ? describeCounts(counts) : String(problem));

export const describeBackup = (backup: BackupInfo): string[] => [
  `Backed up and verified ${contentsOf(backup)}:`,
  backup.path,
];

export const describeBackups = (backups: BackupInfo[]): string[] =>
  backups.length > 0 ? backups.flatMap((backup) => [backup.path, `  ${contentsOf(backup)}`]) : ['No backups yet.'];

export const describeOutcome =
  (verb: string) =>
  ({ counts, safetyBackup, notes }: Outcome): string[] => [
    `${verb} ${describeCounts(counts)}.`,
    ...notes,
    `The data as it was before is in ${safetyBackup.path}`,
  ];

export const describeRestorePreview = ({ backup, current, changes, damaged }: RestorePreview): string[] => [
  `The backup, made ${new Date(backup.createdAt).toISOString()}, holds ${contentsOf(backup)}.`,
  ...(current ? [`It would replace ${describeCounts(current)}:`] : []),
  ...Object.entries(changes ?? {}).map(
    ([kind, { added, removed, changed }]) =>
      `  ${kind}: ${number(added)} added, ${number(removed)} removed, ${number(changed)} changed`,
  ),
  ...listed('These are damaged, and would be set aside:', damaged),
];

export const describeResetPreview = ({ workspaces, counts }: ResetPreview): string[] => [
  `This would clear ${describeCounts(counts)}, after a backup.`,
  ...listed('Workspaces:', workspaces),
];

export const describePurge =
  (isDone: boolean) =>
  ({ found, backups, deletedFiles, notes, unreachable }: PurgeReceipt): string[] => {
    const places = [
      counted(found.memories, 'memory', 'memories'),
      counted(found.facts, 'fact'),
      counted(found.entities, 'entity', 'entities'),
      counted(found.observations, 'observation'),
      counted(found.relations, 'relation'),
      counted(found.audit, 'audit entry', 'audit entries'),
      counted(found.recalls, 'logged recall'),
    ].filter((place) => !place.startsWith('0 '));
    return [
      places.length > 0
        ? `${isDone ? 'Purged' : 'This would purge'}: ${places.join(', ')}.`
        : 'The stores do not hold it.',
      ...listed(isDone ? 'Backups rewritten without it:' : 'Backups to rewrite without it:', backups),
      ...listed(`Copies that cannot be edited, ${isDone ? 'deleted' : 'to delete'} whole:`, deletedFiles),
      ...notes,
      ...listed('A purge cannot reach:', unreachable),
    ];
  };
