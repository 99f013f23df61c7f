import { X } from 'lucide-react';
import { Dialog as Modal } from 'radix-ui';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { OperationName } from '../../shared/operations/index.ts';
import { useTask } from '../hooks/task.ts';
import { Button, IconButton } from './Button.tsx';
import { Notice, OperationProgress } from './states.tsx';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  isWide?: boolean;
  /** Without it, the dialog only informs. Its failure is shown in the dialog, which stays open. */
  submit?: { label: string; run: () => Promise<unknown>; disabled?: boolean; isDanger?: boolean };
  /** Whose progress to show while it is submitted. */
  operation?: OperationName;
  /** Goes at the start of the footer. */
  extra?: ReactNode;
  children?: ReactNode;
}

function submitOnModEnter(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}

export function Dialog({ title, description, onClose, isWide, submit, operation, extra, children }: DialogProps) {
  const task = useTask();
  const [opener] = useState(() => document.activeElement);
  return (
    <Modal.Root open onOpenChange={() => task.isBusy || onClose()}>
      <Modal.Portal>
        <Modal.Overlay className="overlay" />
        <Modal.Content
          className={`dialog ${isWide ? 'wide' : ''}`}
          {...(description ? {} : { 'aria-describedby': undefined })}
          // A stray click should not throw away what was typed.
          onInteractOutside={(event) => submit && event.preventDefault()}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <form
            onKeyDown={submitOnModEnter}
            onSubmit={(event) => {
              event.preventDefault();
              if (submit && !submit.disabled && !task.isBusy) void task.run(submit.run);
            }}
          >
            <div className="dialog-head">
              <Modal.Title>{title}</Modal.Title>
              {description && <Modal.Description>{description}</Modal.Description>}
            </div>
            <div className="dialog-body">{children}</div>
            {/* Apart from the body, so that it is never scrolled out of sight. */}
            <div className="dialog-outcome">
              {task.isBusy && operation && <OperationProgress operation={operation} />}
              {task.error && <Notice tone="failed">{task.error}</Notice>}
            </div>
            <div className="dialog-foot">
              {extra}
              <span className="grow" />
              <Button onClick={onClose} disabled={task.isBusy}>
                {submit ? 'Cancel' : 'Done'}
              </Button>
              {submit && (
                <Button
                  type="submit"
                  look={submit.isDanger ? 'danger' : 'primary'}
                  disabled={submit.disabled}
                  isBusy={task.isBusy}
                >
                  {submit.label}
                </Button>
              )}
            </div>
          </form>
          <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} disabled={task.isBusy} />
        </Modal.Content>
      </Modal.Portal>
    </Modal.Root>
  );
}
