// What is drawn over the graph's dots and lines: names, as many as fit, and the ring of the chosen entity.
import type { NodeObject } from 'force-graph';
import type { GraphEdge, GraphNode } from '../../../shared/operations/graph.ts';

export type Dot = GraphNode & NodeObject & { id: string; radius: number; degree: number };
export type Line = GraphEdge & { source: string | Dot; target: string | Dot };

export interface Ink {
  text: string;
  muted: string;
  ground: string;
  accent: string;
}

export interface Scene {
  /** The best connected first, since they have first claim on a label. */
  dots: Dot[];
  lines: Line[];
  ink: Ink;
  /** The entity under the pointer or chosen, and its neighbours. Empty when there is none. */
  focus: ReadonlySet<string>;
  focusId: string | null;
  ringed: ReadonlySet<string>;
}

const MOST_LABELS = 90;
const FAR = 0.5;
const LABELS_FROM_FAR = 24;
const MOST_LINE_LABELS = 14;
const LONGEST_LABEL = 28;
const LABEL_HEIGHT = 15;

/** Dots grow more slowly than the zoom, so that zooming in makes room. */
export const radiusAt = (dot: Dot, scale: number): number => (dot.radius * Math.min(1.5, Math.sqrt(scale))) / scale;

export const touches = (line: Line, id: string | null): boolean => line.fromId === id || line.toId === id;

const shortened = (text: string) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);

/** An estimate: measuring thousands of names would cost more than drawing them. */
const halfWidthOf = (text: string) => text.length * 3.1 + 4;

export function paintLabels(context: CanvasRenderingContext2D, scale: number, scene: Scene): void {
  const { ink, focus, focusId, ringed } = scene;
  const view = context.getTransform();
  const density = view.a / scale;
  const [width, height] = [context.canvas.width / density, context.canvas.height / density];
  const onScreen = ({ x = 0, y = 0 }: NodeObject) => ({
    x: (x * view.a + view.e) / density,
    y: (y * view.d + view.f) / density,
  });
  // Seen whole, a large graph names only its hubs.
  const mostLabels = scene.dots.length > MOST_LABELS && scale < FAR ? LABELS_FROM_FAR : MOST_LABELS;
  const taken: { x: number; y: number; half: number }[] = [];

  const obstacles = scene.dots.length <= MOST_LABELS ? scene.dots.map(onScreen) : [];
  const coversDot = (x: number, y: number, text: string) =>
    obstacles.some((dot) => Math.abs(dot.y - y) < 11 && Math.abs(dot.x - x) < halfWidthOf(text) + 4);

  /** False if there is no room. */
  function label(text: string, x: number, y: number, colour: string): boolean {
    if (x < 0 || y < 0 || x > width || y > height || taken.length >= mostLabels) return false;

    const half = halfWidthOf(text);
    if (taken.some((other) => Math.abs(other.y - y) < LABEL_HEIGHT && Math.abs(other.x - x) < other.half + half))
      return false;
    taken.push({ x, y, half });
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
    return true;
  }

  context.save();
  context.setTransform(density, 0, 0, density, 0, 0);
  context.lineWidth = 1.5;
  context.strokeStyle = ink.accent;
  for (const dot of scene.dots.filter(({ id }) => ringed.has(id))) {
    const { x, y } = onScreen(dot);
    context.beginPath();
    context.arc(x, y, radiusAt(dot, scale) * scale + 3, 0, 2 * Math.PI);
    context.stroke();
  }

  Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineJoin: 'round', lineWidth: 3 });
  context.strokeStyle = ink.ground;
  context.font = '500 11.5px "Inter Variable", sans-serif';
  const name = (dot: Dot, colour: string) => {
    if (taken.length >= mostLabels) return;
    const { x, y } = onScreen(dot);
    const [text, gap] = [shortened(dot.name), radiusAt(dot, scale) * scale + 11];
    const sides = coversDot(x, y + gap, text) && !coversDot(x, y - gap, text) ? [-gap, gap] : [gap, -gap];
    sides.some((side) => label(text, x, y + side, colour));
  };
  const comesFirst = ({ id }: Dot) => focus.has(id) || ringed.has(id);
  for (const dot of scene.dots) if (comesFirst(dot)) name(dot, ink.text);
  if (focus.size === 0) for (const dot of scene.dots) if (!comesFirst(dot)) name(dot, ink.text);

  context.font = '10.5px "Inter Variable", sans-serif';
  const lit = focusId ? scene.lines.filter((line) => touches(line, focusId)) : [];
  for (const { source, target, relationType } of lit.slice(0, MOST_LINE_LABELS)) {
    if (typeof source === 'string' || typeof target === 'string') continue;
    const [from, to] = [onScreen(source), onScreen(target)];
    label(shortened(relationType), (from.x + to.x) / 2, (from.y + to.y) / 2, ink.accent);
  }
  if (focus.size > 0) for (const dot of scene.dots) if (!comesFirst(dot)) name(dot, ink.muted);
  context.restore();
}
