import type { reviewOperations } from '../../shared/operations/review.ts';
import type { HandlersOf } from './context.ts';

export const reviewHandlers: HandlersOf<typeof reviewOperations> = {};
