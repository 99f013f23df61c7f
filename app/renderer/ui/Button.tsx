import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps, type MouseEvent } from 'react';

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Shown beside the label. The screen binds it. */
  hotkey?: string;
  isBusy?: boolean;
  /** If it gives a promise, the button is busy until that settles. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export const Spinner = () => <LoaderCircle className="spinner" aria-hidden />;

export function Button({ look = 'plain', icon: Icon, hotkey, isBusy, onClick, children, ...rest }: ButtonProps) {
  const [isPending, setPending] = useState(false);
  const busy = isBusy || isPending;

  function click(event: MouseEvent<HTMLButtonElement>) {
    // A busy button is not disabled, since that would take the keyboard's place away.
    if (busy) return event.preventDefault();
    const result = onClick?.(event);
    if (!(result instanceof Promise)) return;
    setPending(true);
    void result.finally(() => setPending(false));
  }

  return (
    <button
      type="button"
      {...rest}
      className={`button ${look} ${children ? '' : 'square'} ${rest.className ?? ''}`}
      aria-disabled={busy || undefined}
      aria-keyshortcuts={hotkey}
      onClick={click}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
      {hotkey && <kbd aria-hidden>{hotkey}</kbd>}
    </button>
  );
}

export const IconButton = ({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) => (
  <Button look="quiet" aria-label={label} title={label} {...rest} />
);
