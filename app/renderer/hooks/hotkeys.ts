import { useEffect, useEffectEvent } from 'react';

const TYPING = 'textarea, select, input:not([type=checkbox], [type=range])';
const OVERLAY = '[role=dialog], [role=menu]';

/**
 * Keys by their `event.key`, with `mod+` for Ctrl or ⌘. None acts while the person types, or under a dialog or a
 * menu. Holding a key down acts once, except for those in `repeating`.
 */
export function useHotkeys(keys: Record<string, (() => unknown) | false | undefined>, repeating: string[] = []): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isTyping = event.target instanceof Element && event.target.matches(TYPING);
    if (event.defaultPrevented || event.altKey || isTyping || document.querySelector(OVERLAY)) return;
    const name = (event.ctrlKey || event.metaKey ? 'mod+' : '') + event.key;
    const act = keys[name];
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || repeating.includes(name)) act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
