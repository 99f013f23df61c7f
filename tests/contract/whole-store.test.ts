import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { batchesOf } from '../support/backend.ts';
import { dump, emptyStores, mapTables, shorthand, toBatches, type AnyStore } from './harness.ts';
import { auditEntry, idsOf, sorted, times, W } from './records.ts';
import { SUBJECTS } from './samples.ts';

const harness = emptyStores();

describe.each(SUBJECTS)('the $port store', ({ port, sample }) => {
  const store = () => harness.stores[port] as AnyStore;
  const other = () => harness.others[port] as AnyStore;
  const { put, read } = shorthand(store);
  const enqueue = (workspace: string, ids: string[]) => store().write((tx) => tx.enqueue(workspace, ids));
  const queued = async () => (await read.jobsAfter(0, 1000)).map(({ itemId }) => itemId);

  test('clearWorkspace erases one workspace, with its jobs', async () => {
    const [cleared, kept] = [sample(W), sample(W.toUpperCase())];
    await put(cleared.rows);
    await put(kept.rows);
    await enqueue(W, cleared.liveItemIds);
    await enqueue(W.toUpperCase(), kept.liveItemIds);
    await store().clearWorkspace(W);
    expect(await dump(other())).toEqual(mapTables(kept.rows, sorted));
    expect(sorted(await queued())).toEqual(sorted(kept.liveItemIds));
  });

  describe('snapshot', () => {
    test('goes table by table, in bounded batches', async () => {
      const { rows } = sample(W);
      const entries = times(5000, () => auditEntry());
      await put(rows);
      await put({ audit: entries });
      const batches = [];
      for await (const batch of store().snapshot()) batches.push(batch);
      const order = batches.map((batch) => batch.table).filter((name, index, all) => name !== all[index - 1]);
      expect(order).toEqual(Object.keys(rows));
      expect(Math.max(...batches.map((batch) => batch.rows.length))).toBeLessThan(entries.length);
      const audited = batches.flatMap((batch) => (batch.table === 'audit' ? idsOf(batch.rows) : []));
      expect(sorted(audited)).toEqual(sorted(idsOf([...entries, ...rows.audit!])));
    });

    test('is of one moment, though a write arrives in the middle', async () => {
      const { rows } = sample(W);
      await put(rows);
      let write: Promise<void> | undefined;
      const seen = [];
      for await (const batch of store().snapshot()) {
        seen.push(...batch.rows);
        // An engine may hold the write back until the snapshot ends.
        if (!write) await Promise.race([(write = shorthand(other).put(sample('late').rows)), sleep(300)]);
      }
      await write;
      expect(sorted(seen)).toEqual(sorted(Object.values(rows).flat()));
      expect(await read.workspaces()).toEqual(['late', W]);
    });

    test('that is abandoned holds nothing up', async () => {
      await put(sample(W).rows);
      for await (const _ of store().snapshot()) break;
      await put(sample('later').rows);
      await store().compact();
      expect(await read.workspaces()).toEqual(['later', W]);
    });
  });

  describe('replaceAll', () => {
    async function replace(batches: AsyncIterable<any>) {
      await store().setGate('replacing');
      await store()
        .replaceAll(batches)
        .finally(() => store().setGate('open'));
    }

    test('replaces every row, starts an epoch and enqueues the live items', async () => {
      const [old, fresh] = [sample('old'), sample(W)];
      await put(old.rows);
      await enqueue('old', old.liveItemIds);
      const epoch = await read.epoch();
      expect(await other().read((reader) => reader.epoch())).toBe(epoch);
      await replace(batchesOf(toBatches(fresh.rows)));
      expect(await dump(other())).toEqual(mapTables(fresh.rows, sorted));
      expect(await read.epoch()).not.toBe(epoch);
      expect(await other().read((reader) => reader.epoch())).toBe(await read.epoch());
      expect(sorted(await queued())).toEqual(sorted(fresh.liveItemIds));
      expect(await read.countJobsAfter(0, 100, W)).toBe(fresh.liveItemIds.length);
    });

    test('takes the versions of one thing in separate batches, in any order', async () => {
      const { rows, liveItemIds } = sample(W);
      const singles = toBatches(rows).flatMap((batch) =>
        batch.rows.toReversed().map((row) => ({ ...batch, rows: [row] })),
      );
      await replace(batchesOf(singles));
      expect(await dump(store())).toEqual(mapTables(rows, sorted));
      expect(sorted(await queued())).toEqual(sorted(liveItemIds));
    });

    test('leaves the gate closed for its caller to open', async () => {
      await store().setGate('replacing');
      await store().replaceAll(batchesOf(toBatches(sample(W).rows)));
      expect(await other().gate()).toBe('replacing');
    });

    test('passes on a failure of its source, and can then be run again', async () => {
      const { rows } = sample(W);
      async function* cutShort() {
        yield* toBatches(sample('half').rows).slice(0, 2);
        throw new Error('The archive ends early');
      }
      await expect(replace(cutShort())).rejects.toThrow('The archive ends early');
      await replace(batchesOf(toBatches(rows)));
      expect(await dump(store())).toEqual(mapTables(rows, sorted));
    });
  });
});
