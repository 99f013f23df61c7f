import { CalendarDays, Lightbulb, ListChecks, type LucideIcon } from 'lucide-react';
import type { MemoryKind, MemoryStatus } from '../../../shared/records.ts';

export const KIND_LABELS: Record<MemoryKind, string> = {
  semantic: 'Knowledge',
  procedural: 'How-to',
  episodic: 'Event',
};

export const KIND_ICONS: Record<MemoryKind, LucideIcon> = {
  semantic: Lightbulb,
  procedural: ListChecks,
  episodic: CalendarDays,
};

export const STATUS_LABELS: Record<MemoryStatus, string> = {
  active: 'Active',
  archived: 'Archived',
  deleted: 'Forgotten',
  expired: 'Expired',
  superseded: 'Replaced',
};
