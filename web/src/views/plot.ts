// Terms as points, on a logarithmic scale if they grow much. It carries its own colours, so that it can be saved.
import { svg } from "../dom.ts";
import { shorten, sizeOf, type Size } from "../numbers.ts";

const HEIGHT = 240;
const MARGIN = { left: 56, right: 18, top: 26, bottom: 30 };
const LOGARITHMIC_FROM = 3;
const LABEL = "fill: var(--muted, #5b6472); font: 12px var(--sans, sans-serif)";

/** Round numbers that cover the interval. */
function ticks(least: number, most: number, leastStep: number): number[] {
  const rough = Math.max((most - least) / 5 || Math.abs(most) || 1, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.min(Math.max(Math.ceil(most / step) - first, 1), 10) + 1;
  return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

function scale(values: number[], start: number, end: number): (value: number) => number {
  const least = Math.min(...values);
  const span = Math.max(...values) - least;
  return (value) => Math.round(10 * (start + (span ? (value - least) / span : 0.5) * (end - start))) / 10;
}

function verticalScale(sizes: Size[]): { logarithmic: boolean; height: (size: Size) => number } {
  const logarithms = sizes.filter(({ sign }) => sign).map(({ logarithm }) => logarithm);
  const [least, most] = [Math.min(...logarithms), Math.max(...logarithms)];
  if (sizes.every(({ sign }) => sign >= 0) && (most - least > LOGARITHMIC_FROM || most > 9))
    return { logarithmic: true, height: ({ logarithm }) => logarithm };
  return { logarithmic: false, height: ({ sign, logarithm }) => Number((sign * 10 ** logarithm).toPrecision(12)) };
}

function tickLabel(tick: number, logarithmic: boolean): (string | Node)[] {
  if (logarithmic) return ["10", svg("tspan", { dy: -5, "font-size": 10 }, `${tick}`)];
  return [`${tick}`.length > 6 ? tick.toExponential(1) : `${tick}`];
}

export function plot(name: string, terms: { place: string; value: string }[]): SVGElement | null {
  const sized = terms.flatMap(({ place, value }) => {
    const size = sizeOf(value);
    return size ? [{ x: Number(place), size, title: `${name} = ${place}: ${shorten(value, 40)}` }] : [];
  });
  const { logarithmic, height } = verticalScale(sized.map(({ size }) => size));
  const points = sized
    .map(({ x, size, title }) => ({ x, y: height(size), title }))
    .filter(({ y }) => Number.isFinite(y));
  if (points.length < 2) return null;
  const width = Math.min(720, document.body.clientWidth - 64);
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const levels = ticks(Math.min(...ys), Math.max(...ys), logarithmic || ys.every(Number.isInteger) ? 1 : 0);
  const across = scale(xs, MARGIN.left + 10, width - MARGIN.right);
  const down = scale(levels, HEIGHT - MARGIN.bottom, MARGIN.top);
  const label = (x: number, y: number, anchor: string, ...text: (string | Node)[]): SVGElement =>
    svg("text", { x, y, "text-anchor": anchor, style: LABEL }, ...text);
  const zeros = points.length < sized.length ? ", without the zeros" : "";
  return svg(
    "svg",
    {
      class: "plot",
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "img",
      "aria-label": `A plot of the terms against ${name}`,
    },
    logarithmic && label(width - MARGIN.right, 12, "end", `logarithmic scale${zeros}`),
    ...levels.flatMap((level) => [
      svg("path", {
        d: `M${MARGIN.left} ${down(level)}H${width - MARGIN.right}`,
        style: "stroke: var(--line, #dfe3e8)",
      }),
      label(MARGIN.left - 8, down(level) + 4, "end", ...tickLabel(level, logarithmic)),
    ]),
    ...ticks(left, right, 1)
      .filter((tick) => tick >= left && tick <= right)
      .map((tick) => label(across(tick), HEIGHT - 8, "middle", ...tickLabel(tick, false))),
    label(MARGIN.left - 8, HEIGHT - 8, "end", shorten(name, 6)),
    svg("polyline", {
      points: points.map(({ x, y }) => `${across(x)},${down(y)}`).join(" "),
      style: "fill: none; stroke: var(--accent, #2458d3); stroke-width: 1.5; opacity: 0.45",
    }),
    ...points.map(({ x, y, title }) => {
      const place = { cx: across(x), cy: down(y), r: points.length > 60 ? 1.5 : 3.5 };
      return svg("circle", { ...place, style: "fill: var(--accent, #2458d3)" }, svg("title", {}, title));
    }),
  );
}
