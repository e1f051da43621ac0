// States in boxes, with a bent arrow for each transition. It carries its own colours, so that it can be saved.
import { svg } from "../dom.ts";
import { shorten } from "../numbers.ts";
import { layOut, type Point } from "./layout.ts";
import type { Lesson, Transition } from "./lesson.ts";

const MOST_STATES = 20;
const MOST_ARROWS = 160;
const MOST_LABELLED_ARROWS = 14;
const MOST_LETTERS = 110;
const HALF_HEIGHT = 16;
const LETTER_WIDTH = 7.6;
const LOOP_HEIGHT = 44;
const INK = "var(--muted, #5b6472)";

interface Box extends Point {
  name: string;
  halfWidth: number;
}

function onEllipse(count: number, halfWidth: number): Point[] {
  const across = Math.max(count === 2 ? 150 : 200, (count * halfWidth) / 2.4);
  const down = count < 3 ? 0 : Math.max(100, count * 19);
  return Array.from({ length: count }, (_, index) => {
    const angle = (count < 3 ? Math.PI : -Math.PI / 2) + (2 * Math.PI * index) / count;
    return { x: across * Math.cos(angle), y: down * Math.sin(angle) };
  });
}

/** States with few neighbours stand near them. With many, an ellipse keeps the arrows off the boxes. */
function place(names: string[], transitions: Transition[]): Map<string, Box> {
  const halfWidths = names.map((name) => (shorten(name, 24).length * LETTER_WIDTH) / 2 + 14);
  const widest = Math.max(...halfWidths);
  const edges = transitions.map(({ from, to }): [number, number] => [names.indexOf(from), names.indexOf(to)]);
  const neighbours = new Set(edges.filter(([a, b]) => a !== b).map(([a, b]) => `${Math.min(a, b)} ${Math.max(a, b)}`));
  const points =
    names.length > 3 && neighbours.size <= 1.3 * names.length
      ? layOut(names.length, edges).map(({ x, y }) => ({ x: x * (2 * widest + 90), y: y * 115 }))
      : onEllipse(names.length, widest);
  const middle = points.reduce((sum, { y }) => sum + y, 0) / points.length;
  return new Map(
    points.map(({ x, y }, index) => {
      const name = names[index] ?? "";
      return [name, { name, x: Math.round(x), y: Math.round(y - middle), halfWidth: halfWidths[index] ?? 0 }];
    }),
  );
}

/** Where the line from the box's centre towards a point leaves it. */
function rim(box: Box, towards: Point): Point {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const share = 1 / Math.max(Math.abs(dx) / (box.halfWidth + 3), Math.abs(dy) / (HALF_HEIGHT + 3));
  return { x: box.x + dx * share, y: box.y + dy * share };
}

function pair({ x, y }: Point): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/** A path, and the place of its label. A loop points away from the middle. */
function route(from: Box, to: Box): [string, Point] {
  if (from === to) {
    const side = from.y > 0 ? 1 : -1;
    const at = (dx: number, height: number): Point => ({ x: from.x + dx, y: from.y + side * (HALF_HEIGHT + height) });
    return [
      `M${pair(at(-9, 2))}C${pair(at(-30, LOOP_HEIGHT))} ${pair(at(30, LOOP_HEIGHT))} ${pair(at(9, 3))}`,
      at(0, LOOP_HEIGHT),
    ];
  }
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const bend = 34 / Math.hypot(dx, dy);
  const control = { x: (from.x + to.x) / 2 + dy * bend, y: (from.y + to.y) / 2 - dx * bend };
  const [first, last] = [rim(from, control), rim(to, control)];
  // The label is nearer the tail, so that those of opposite arrows keep apart.
  const along = (key: keyof Point): number => 0.42 * first[key] + 0.46 * control[key] + 0.12 * last[key];
  return [`M${pair(first)}Q${pair(control)} ${pair(last)}`, { x: along("x"), y: along("y") }];
}

function text({ x, y }: Point, words: string, style: string): SVGElement {
  return svg("text", { x: x.toFixed(1), y: (y + 4).toFixed(1), "text-anchor": "middle", style }, words);
}

function arrow({ by, from, to }: Transition, path: string): SVGElement {
  const style = `fill: none; stroke: ${INK}; stroke-width: 1.2; opacity: 0.75`;
  return svg("path", { d: path, style, "marker-end": "url(#arrowhead)" }, svg("title", {}, `${from} → ${to}: ${by}`));
}

function arrowLabel({ by }: Transition, at: Point): SVGElement {
  const halo = "stroke: var(--panel, #fff); stroke-width: 6; stroke-linejoin: round; paint-order: stroke";
  return text(at, by, `font: 12px var(--sans, sans-serif); fill: ${INK}; ${halo}`);
}

function node(box: Box, counts: boolean): SVGElement {
  const shape = { x: box.x - box.halfWidth, y: box.y - HALF_HEIGHT, width: 2 * box.halfWidth, height: 2 * HALF_HEIGHT };
  const style = counts
    ? "fill: var(--accent-wash, #eaf0fe); stroke: var(--accent, #2458d3); stroke-width: 1.5"
    : `fill: var(--panel, #fff); stroke: ${INK}`;
  const name = text(box, shorten(box.name, 24), "font: 12.5px var(--mono, monospace); fill: var(--ink, #1c2330)");
  return svg("g", {}, svg("rect", { ...shape, rx: 10, style }), name);
}

/** States that count in the answer are coloured. */
export function diagram({ states, transitions }: Lesson): SVGElement | null {
  const names = [...new Set([...states.map(({ name }) => name), ...transitions.flatMap(({ from, to }) => [from, to])])];
  if (!transitions.length || names.length > MOST_STATES || transitions.length > MOST_ARROWS) return null;
  const boxes = place(names, transitions);
  const routes = transitions.flatMap((transition) => {
    const [from, to] = [boxes.get(transition.from), boxes.get(transition.to)];
    return from && to ? [[transition, ...route(from, to)] as const] : [];
  });
  const isLabelled =
    routes.length <= MOST_LABELLED_ARROWS && transitions.every(({ by }) => by.length * routes.length <= MOST_LETTERS);
  const corners = [
    ...boxes.values(),
    ...routes.map(([{ by }, , at]) => ({ ...at, halfWidth: isLabelled ? 20 + (by.length * LETTER_WIDTH) / 2 : 20 })),
  ];
  const left = Math.floor(Math.min(...corners.map(({ x, halfWidth }) => x - halfWidth))) - 8;
  const top = Math.floor(Math.min(...corners.map(({ y }) => y))) - HALF_HEIGHT - 4;
  const width = Math.ceil(Math.max(...corners.map(({ x, halfWidth }) => x + halfWidth))) + 8 - left;
  const height = Math.ceil(Math.max(...corners.map(({ y }) => y))) + HALF_HEIGHT + 4 - top;
  const head = {
    id: "arrowhead",
    viewBox: "0 0 10 10",
    refX: 9,
    refY: 5,
    markerWidth: 7,
    markerHeight: 7,
    orient: "auto",
  };
  const counts = (box: Box): boolean => states.some(({ name, finish }) => name === box.name && finish !== "0");
  return svg(
    "svg",
    {
      class: "diagram",
      viewBox: `${left} ${top} ${width} ${height}`,
      style: `max-width: ${width}px; min-width: ${Math.round(width * 0.6)}px`,
      role: "img",
      "aria-label": "A diagram of the states and their transitions",
    },
    svg("marker", head, svg("path", { d: "M0 1L10 5L0 9z", style: `fill: ${INK}` })),
    ...routes.map(([transition, path]) => arrow(transition, path)),
    ...routes.map(([transition, , at]) => isLabelled && arrowLabel(transition, at)),
    ...[...boxes.values()].map((box) => node(box, counts(box))),
  );
}
