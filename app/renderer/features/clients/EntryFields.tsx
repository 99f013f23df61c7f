import type { ToolSet } from '../../../shared/settings.ts';
import { useQuery } from '../../hooks/query.ts';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { optionsOf } from '../../ui/Menu.tsx';
import { TOOL_SET_LABELS } from './status.tsx';

export interface EntryDraft {
  workspace: string;
  tools: ToolSet;
}

export const choicesOf = ({ workspace, tools }: EntryDraft) => ({ workspace: workspace.trim() || null, tools });

export function EntryFields({ draft, onChange }: { draft: EntryDraft; onChange: (draft: EntryDraft) => void }) {
  const { data: workspaces } = useQuery('workspaces.list', {});
  return (
    <div className="columns">
      <TextField
        label="Workspace"
        placeholder="Any workspace"
        hint="Name one to hold the client to it."
        suggestions={workspaces ?? []}
        value={draft.workspace}
        onChange={(workspace) => onChange({ ...draft, workspace })}
      />
      <SelectField
        label="Tools"
        hint="Fewer tools take less of its context."
        value={draft.tools}
        options={optionsOf(TOOL_SET_LABELS)}
        onChange={(tools) => onChange({ ...draft, tools })}
      />
    </div>
  );
}
