import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useEffect, useId, useRef, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { useHotkeys } from '../hooks/hotkeys.ts';

const LOAD_AHEAD = 30;
const PAGE_STEP = 10;

/** Lays out only the rows in view, and calls `onNearEnd` as the last ones come close. */
export function useVirtualRows<Row>(
  rows: readonly Row[],
  keyOf: (row: Row) => string,
  rowHeight: number,
  onNearEnd?: () => void,
) {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it matters only under the React compiler, which is not used
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: (index) => keyOf(rows[index] as Row),
    overscan: 6,
    paddingStart: 6,
    paddingEnd: 6,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const isNearEnd = (items.at(-1)?.index ?? 0) >= rows.length - LOAD_AHEAD;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  }, [isNearEnd, onNearEnd]);

  const draw = (render: (row: Row, index: number) => ReactNode) => (
    <div className="virtual" style={{ height: virtualizer.getTotalSize() }}>
      {items.map(({ key, index, start }) => (
        <div key={key} data-index={index} ref={virtualizer.measureElement} style={{ translate: `0 ${start}px` }}>
          {render(rows[index] as Row, index)}
        </div>
      ))}
    </div>
  );
  return { scroller, virtualizer, draw };
}

interface RowContentProps<Row> {
  row: Row;
  render: (row: Row) => ReactNode;
}

interface ListProps<Row> {
  label: string;
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  rowHeight: number;
  current: Row | undefined;
  onMove: (row: Row) => void;
  /** A click, or Enter. */
  onChoose?: (row: Row, event: MouseEvent | KeyboardEvent) => void;
  /** For a list in which several can be ticked. */
  isTicked?: (row: Row) => boolean;
  /** Shown above each row whose group differs from the row's before. */
  groupOf?: (row: Row) => string | undefined;
  onNearEnd?: () => void;
  children: (row: Row) => ReactNode;
}

/** Scrolling redraws the list but not its owner, so the rows that stay in view need no work. */
const RowContent = memo(<Row,>({ row, render }: RowContentProps<Row>) => render(row)) as <Row>(
  props: RowContentProps<Row>,
) => ReactNode;

/** The screen's list. Arrows move in it when it has the focus, and J and K from anywhere. */
export function List<Row>(props: ListProps<Row>) {
  const { label, rows, keyOf, current, onMove, onChoose, isTicked, groupOf, children } = props;
  const id = useId();
  const { scroller, virtualizer, draw } = useVirtualRows(rows, keyOf, props.rowHeight, props.onNearEnd);
  const at = current ? rows.indexOf(current) : -1;

  function moveTo(index: number) {
    const within = Math.max(0, Math.min(rows.length - 1, index));
    const row = rows[within];
    if (!row) return;
    onMove(row);
    virtualizer.scrollToIndex(within);
    scroller.current?.focus();
  }
  useHotkeys({ j: () => moveTo(at + 1), k: () => moveTo(at - 1) }, ['j', 'k']);

  function onKeyDown(event: KeyboardEvent) {
    const steps: Record<string, number> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + PAGE_STEP,
      PageUp: at - PAGE_STEP,
      Home: 0,
      End: rows.length,
    };
    const index = steps[event.key];
    if (index !== undefined) moveTo(index);
    else if (event.key === 'Enter' && current) onChoose?.(current, event);
    else return;
    event.preventDefault();
  }

  const isDrawn = virtualizer.getVirtualItems().some(({ index }) => index === at);
  return (
    <div
      ref={scroller}
      className="list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={isDrawn ? `${id}${at}` : undefined}
      onKeyDown={onKeyDown}
    >
      {draw((row, index) => {
        const group = groupOf?.(row);
        const previous = rows[index - 1];
        return (
          <>
            {group && (!previous || groupOf?.(previous) !== group) && (
              <div className="list-group" aria-hidden>
                {group}
              </div>
            )}
            <div
              id={`${id}${index}`}
              className="list-row"
              role="option"
              aria-selected={index === at}
              aria-checked={isTicked?.(row)}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              onClick={(event) => {
                onChoose?.(row, event);
                onMove(row);
              }}
            >
              <RowContent row={row} render={children} />
            </div>
          </>
        );
      })}
    </div>
  );
}
