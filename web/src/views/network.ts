// Outcomes on a graph. The engine writes them for Graphviz, a statement to a line, and this draws that as one SVG.
import { svg } from "../dom.ts";
import { shorten } from "../numbers.ts";
import { layOut, type Point } from "./layout.ts";

const MOST_VERTICES = 60;
const MOST_MARKS = 5000;
const SHEET_WIDTH = 900;
const INK = "#22303f";
const FAINT_INK = "#b4bdc8";

type Attributes = Map<string, string>;

interface Graph {
  vertices: Attributes[];
  edges: { ends: [number, number]; isArrow: boolean; attributes: Attributes }[];
}

function readAttributes(list: string): Attributes {
  const unescaped = (text: string): string =>
    text.replace(/\\(.)|&amp;/g, (_, escaped: string | undefined) => (escaped === "n" ? "\n" : (escaped ?? "&")));
  const pairs = [...list.matchAll(/(\w+)=(?:"((?:[^"\\]|\\.)*)"|([\w.]+))/gs)];
  return new Map(pairs.map(([, name = "", quoted, bare = ""]) => [name, unescaped(quoted ?? bare)]));
}

function readGraphs(dot: string): Graph[] {
  const graphs: Graph[] = [];
  for (const line of dot.split("\n")) {
    if (/^(di)?graph/.test(line)) graphs.push({ vertices: [], edges: [] });
    const [, from, kind, to, list = ""] = /^ +(\d+)(?: (--|->) (\d+))?(.*)/s.exec(line) ?? [];
    const attributes = readAttributes(list);
    const isArrow = kind === "->" && !attributes.has("dir");
    if (to) graphs.at(-1)?.edges.push({ ends: [Number(from) - 1, Number(to) - 1], isArrow, attributes });
    else if (from) graphs.at(-1)?.vertices.push(attributes);
  }
  return graphs;
}

function linesOf(vertex: Attributes): string[] {
  return (vertex.get("label") ?? "").split("\n").map((line) => shorten(line, 12));
}

function drawVertex(vertex: Attributes, { x, y }: Point, half: Point): SVGElement {
  const [name = "", symbol] = linesOf(vertex);
  const isEnd = vertex.has("shape") || vertex.has("peripheries");
  const box = { x: -half.x, y: -half.y, width: 2 * half.x, height: 2 * half.y, rx: 14 };
  return svg(
    "g",
    { transform: `translate(${x} ${y})`, fill: vertex.get("fontcolor") ?? INK },
    svg("rect", { ...box, fill: vertex.get("fillcolor") ?? "#f3f5f8", stroke: INK, "stroke-width": isEnd ? 2.5 : 1 }),
    svg("text", { y: symbol === undefined ? 4.5 : -2 }, name),
    symbol !== undefined && svg("text", { y: 13, "font-weight": "bold" }, symbol),
  );
}

/** `bend` keeps apart the edges that join the same two vertices. */
function drawEdge({ isArrow, attributes }: Graph["edges"][number], from: Point, to: Point, bend: number): SVGElement {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const middle = { x: from.x + dx / 2 + dy * bend, y: from.y + dy / 2 - dx * bend };
  const colour = attributes.get("color") ?? FAINT_INK;
  const d = `M${from.x} ${from.y}${from === to ? "c-34 -52 34 -52 0 0" : `q${dx / 2 + 2 * dy * bend} ${dy / 2 - 2 * dx * bend} ${dx} ${dy}`}`;
  const turn = `translate(${middle.x} ${middle.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  return svg(
    "g",
    {},
    svg("path", { d, fill: "none", stroke: colour, "stroke-width": attributes.has("penwidth") ? 3.5 : 1.5 }),
    isArrow && svg("path", { d: "M-6 -6L7 0L-6 6z", fill: colour, transform: turn }),
  );
}

function drawGraph({ vertices, edges }: Graph, places: Point[], half: Point): SVGElement[] {
  const origin = { x: 0, y: 0 };
  const earlier = new Map<string, number>();
  const lines = edges.map((edge) => {
    const [from, to] = edge.ends;
    const key = `${Math.min(from, to)} ${Math.max(from, to)}`;
    const twins = earlier.get(key) ?? 0;
    earlier.set(key, twins + 1);
    return drawEdge(edge, places[from] ?? origin, places[to] ?? origin, 0.14 * twins * Math.sign(to - from));
  });
  return [...lines, ...vertices.map((vertex, index) => drawVertex(vertex, places[index] ?? origin, half))];
}

/** Null if there is nothing to draw, or too much. */
export function drawNetworks(dot: string): string | null {
  const graphs = readGraphs(dot);
  const [first] = graphs;
  if (!first?.vertices.length || first.vertices.length > MOST_VERTICES) return null;
  if (graphs.length * (first.vertices.length + first.edges.length) > MOST_MARKS) return null;
  const labels = graphs.flatMap(({ vertices }) => vertices.map(linesOf));
  const letters = Math.max(...labels.flat().map((line) => line.length));
  const half = { x: Math.max(16, letters * 3.6 + 8), y: labels.some((lines) => lines.length > 1) ? 19 : 14 };
  const unit = { x: 2 * half.x + (graphs.length > 1 ? 56 : 80), y: 2 * half.y + (graphs.length > 1 ? 56 : 80) };
  const points = layOut(
    first.vertices.length,
    first.edges.map(({ ends }) => ends),
  );
  const [left, top] = [Math.min(...points.map(({ x }) => x)), Math.min(...points.map(({ y }) => y))];
  const margin = { x: half.x + 20, y: half.y + 26 };
  const places = points.map(({ x, y }) => ({
    x: Math.round((x - left) * unit.x + margin.x),
    y: Math.round((y - top) * unit.y + margin.y),
  }));
  const cell = {
    x: Math.max(...places.map(({ x }) => x)) + margin.x,
    y: Math.max(...places.map(({ y }) => y)) + margin.y,
  };
  const columns = Math.min(graphs.length, Math.max(1, Math.floor(SHEET_WIDTH / cell.x)));
  const [width, height] = [columns * cell.x, Math.ceil(graphs.length / columns) * cell.y];
  const type = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12.5, "text-anchor": "middle" };
  const sheet = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, ...type },
    svg("rect", { width, height, fill: "#fff" }),
    ...graphs.map((graph, index) => {
      const transform = `translate(${(index % columns) * cell.x} ${Math.floor(index / columns) * cell.y})`;
      return svg("g", { transform }, ...drawGraph(graph, places, half));
    }),
  );
  return new XMLSerializer().serializeToString(sheet);
}
