// The proved recurrence and generating function.
import { labelled, menu } from "../dom.ts";
import type { Parameter } from "../engine/replies.ts";
import { exportButtons } from "../export.ts";
import { refuse } from "../outlet.ts";
import { needValues, request, valuesWithout, variables, type Question } from "../question.ts";
import { askWhole, caption, chosen, chosenVariable, listing, variableMenu, type View } from "./view.ts";

/** KaTeX runs on the page's own thread, and would hold it up for longer formulas. */
const MOST_TYPESET = 12_000;

type Format = readonly [id: string, label: string, extension: string];
const FORMATS: [Format, ...Format[]] = [
  ["typeset", "Typeset", "tex"],
  ["text", "Plain text", "txt"],
  ["latex", "LaTeX", "tex"],
  ["gp", "PARI/GP", "gp"],
  ["mathematica", "Mathematica", "wl"],
  ["oeis", "OEIS", "txt"],
];

function unknowns(question: Question): Parameter[] {
  return variables(question).filter(({ hasDefault }) => !hasDefault);
}

export const formula: View = {
  id: "formula",
  title: "Formula",

  controls(question, options) {
    const formats = FORMATS.map(([id, label]) => [id, label] as const);
    const change = (id: string): void => options.set("notation", id);
    return [
      variableMenu("In terms of", unknowns(question), options),
      labelled("Notation", menu(formats, options.get("notation"), change)),
    ];
  },

  async show(job, question, options) {
    const unknown =
      chosenVariable(unknowns(question), options) ??
      refuse(
        "there is no length to find a formula in",
        "a formula needs an integer such as `n` that the input does not fix",
      );
    needValues(question, unknown);
    const [id, , extension] = chosen(FORMATS, options.get("notation"));
    const more = { format: id === "typeset" ? "latex" : id, values: valuesWithout(question, [unknown]) };
    const output = await askWhole(job, request(question, "formula", more));
    const isTypeset = id === "typeset" && output.length <= MOST_TYPESET;
    const remark =
      id === "typeset" && !isTypeset ? "Too long to typeset" : `Proved for every ${unknown.name}, in exact integers`;
    job.show(
      caption(remark, exportButtons(`${question.stem}-formula.${extension}`, output)),
      isTypeset ? (await import("./typeset.ts")).typeset(output) : listing("Formula", output),
    );
  },
};
