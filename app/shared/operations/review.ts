import * as z from 'zod';
import { batchOf } from '../fields.ts';
import { namedEdge } from './graph.ts';
import { memorySummary } from './memories.ts';
import { read, write } from './operation.ts';
import { id, receipt, workspace } from './receipt.ts';

const conflict = z.object({
  key: z.string(),
  subject: z.string(),
  predicate: z.string(),
  claims: z.array(z.object({ factId: id, object: z.string(), memory: memorySummary })),
});
export type Conflict = z.infer<typeof conflict>;

const duplicate = z.object({ key: z.string(), newer: memorySummary, older: memorySummary });
export type Duplicate = z.infer<typeof duplicate>;

export const reviewOperations = {
  /** The first of each kind; the next come as these are dealt with. */
  'review.inbox': read(
    z.object({ workspace }),
    z.object({
      fresh: z.array(memorySummary),
      hasMoreFresh: z.boolean(),
      conflicts: z.array(conflict),
      faded: z.array(namedEdge),
    }),
  ),
  /** Apart from the inbox, since it searches the vectors. */
  'review.duplicates': read(z.object({ workspace }), z.array(duplicate)),
  'review.keep': write(z.object({ workspace, ids: batchOf(id) }), receipt),
  'review.keepAll': write(z.object({ workspace }), receipt),
  /** Archives the memories that disagree with this fact. */
  'review.keepFact': write(z.object({ workspace, factId: id }), receipt),
  /** Lets this fact's predicate have several objects. */
  'review.keepAllFacts': write(z.object({ workspace, factId: id }), receipt),
  /** The one that is kept takes the other's tags and facts. */
  'review.merge': write(z.object({ workspace, keepId: id, dropId: id }), receipt),
  'review.keepApart': write(z.object({ workspace, ids: z.tuple([id, id]) }), receipt),
};
