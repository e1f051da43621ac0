// Sets each line of the engine's LaTeX by itself, under a name, so that a long one can break. It is fetched when needed.
import { render } from "katex";
import "katex/dist/katex.min.css";
import { h, scroller } from "../dom.ts";

/** By how the line begins; the first line is the recurrence. */
const NAMES: [RegExp, string][] = [
  [/^a_\{\d/, "First terms"],
  [/^\\sum/, "Generating function"],
  [/^\\lambda/, "Growth rate"],
  [/^\\log/, "Bits for each step"],
  [/^a_\{n\}/, "Closed form"],
  [/^1/, "Factors of the denominator"],
];

export function typeset(latex: string): HTMLElement {
  const lines = latex.replace(/\\(begin|end)\{align\*\}/g, "").split(/\\\\\s*\n/);
  const entries = lines.flatMap((written, index) => {
    const line = written.trim().replace("&", "");
    const name = index ? (NAMES.find(([start]) => start.test(line))?.[1] ?? "Also") : "Recurrence";
    const place = h("div");
    render(`\\displaystyle ${line.replaceAll(", ", ",\\allowbreak ")}`, place, {
      throwOnError: false,
      strict: false,
    });
    return [h("dt", {}, name), h("dd", {}, scroller(name, place))];
  });
  return h("dl", { class: "formulas" }, ...entries);
}
