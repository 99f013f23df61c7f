import { Check, ChevronDown, Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useRef, type ReactElement } from 'react';
import { IconButton } from './Button.tsx';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  isDanger?: boolean;
  run: () => unknown;
}

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
}

export const optionsOf = <Value extends string>(labels: Record<Value, string>): Option<Value>[] =>
  (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));

export const plainOptions = (values: readonly string[] = []): Option[] =>
  values.map((value) => ({ value, label: value }));

interface MenuProps<Value extends string> {
  trigger: ReactElement;
  align?: 'start' | 'end';
  choice?: { value: Value; options: Option<Value>[]; onChange: (value: Value) => void };
  items?: (MenuItem | false)[];
}

export function Menu<Value extends string>({ trigger, align = 'end', choice, items = [] }: MenuProps<Value>) {
  // An item runs once the focus is back on the trigger, so that a dialog which it opens returns the focus there.
  const chosen = useRef<MenuItem>(undefined);
  const shown = items.filter((item) => item !== false);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={() => {
            const item = chosen.current;
            chosen.current = undefined;
            queueMicrotask(() => item?.run());
          }}
        >
          {choice && (
            <DropdownMenu.RadioGroup value={choice.value} onValueChange={(value) => choice.onChange(value as Value)}>
              {choice.options.map(({ value, label }) => (
                <DropdownMenu.RadioItem key={value} value={value} className="menu-item">
                  <span className="grow clip">{label}</span>
                  {value === choice.value && <Check aria-hidden />}
                </DropdownMenu.RadioItem>
              ))}
            </DropdownMenu.RadioGroup>
          )}
          {choice && shown.length > 0 && <DropdownMenu.Separator className="menu-rule" />}
          {shown.map((item) => (
            <DropdownMenu.Item
              key={item.label}
              className={`menu-item ${item.isDanger ? 'danger' : ''}`}
              onSelect={() => (chosen.current = item)}
            >
              {item.icon && <item.icon aria-hidden />}
              {item.label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export const MoreMenu = ({ label, items }: { label: string; items: (MenuItem | false)[] }) => (
  <Menu trigger={<IconButton label={label} icon={Ellipsis} />} items={items} />
);

interface FilterProps<Value extends string> {
  label: string;
  /** What having no value is called. */
  unset: string;
  value: Value | undefined;
  options: Option<Value>[];
  onChange: (value: Value | undefined) => void;
}

export function FilterChip<Value extends string>({ label, unset, value, options, onChange }: FilterProps<Value>) {
  const chosen = value && (options.find((option) => option.value === value)?.label ?? value);
  return (
    <Menu<Value | ''>
      align="start"
      choice={{
        value: value ?? '',
        options: [{ value: '', label: unset }, ...options],
        onChange: (next) => onChange(next || undefined),
      }}
      trigger={
        <button type="button" className={`chip ${chosen ? 'on' : ''}`} aria-label={chosen && `${label}: ${chosen}`}>
          <span className="clip">{chosen ?? label}</span>
          <ChevronDown aria-hidden />
        </button>
      }
    />
  );
}
