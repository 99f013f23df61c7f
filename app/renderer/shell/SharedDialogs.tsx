import { ExportDialog } from '../features/backups/ExportDialog.tsx';
import { ImportDialog } from '../features/backups/ImportDialog.tsx';
import { PurgeDialog } from '../features/backups/PurgeDialog.tsx';
import { EditMemory, NewMemory } from '../features/memories/MemoryForm.tsx';
import { modifierKey } from '../format.ts';
import { closeDialog, useApp } from '../store.ts';
import { Dialog } from '../ui/Dialog.tsx';

function Shortcuts() {
  const mod = modifierKey();
  const groups: Record<string, Record<string, string[]>> = {
    Anywhere: {
      'Go to a screen': ['1 – 8'],
      Search: ['/'],
      'New memory': ['N'],
      'Next or previous in a list': ['J', 'K'],
      'Undo the last change': [`${mod} Z`],
      'Submit a dialog': [`${mod} ↵`],
    },
    Memories: {
      Edit: ['E'],
      Archive: ['A'],
      Forget: ['F'],
      'Bring back': ['R'],
      Select: ['X'],
      'Select all': [`${mod} A`],
    },
    Review: {
      'Keep or confirm': ['Y'],
      Forget: ['F'],
      'Keep one of several': ['A', 'B'],
      'Keep them separate': ['S'],
      Edit: ['E'],
    },
    Graph: { Zoom: ['+', '−'], 'Fit to the window': ['0'], Pan: ['←', '↑', '↓', '→'], 'Back to the list': ['Esc'] },
  };
  return (
    <Dialog title="Keyboard shortcuts" isWide onClose={closeDialog}>
      <div className="shortcuts">
        {Object.entries(groups).map(([group, shortcuts]) => (
          <div key={group}>
            <h3>{group}</h3>
            {Object.entries(shortcuts).map(([what, keys]) => (
              <p key={what}>
                <span className="grow">{what}</span>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </p>
            ))}
          </div>
        ))}
      </div>
    </Dialog>
  );
}

export function SharedDialogs() {
  const dialog = useApp((app) => app.dialog);
  switch (dialog?.name) {
    case 'new-memory':
      return <NewMemory />;
    case 'edit-memory':
      return <EditMemory id={dialog.id} />;
    case 'import':
      return <ImportDialog source={dialog.source} />;
    case 'export':
      return <ExportDialog />;
    case 'purge':
      return <PurgeDialog target={dialog.target} />;
    case 'shortcuts':
      return <Shortcuts />;
    default:
      return null;
  }
}
