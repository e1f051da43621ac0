// The answer as one integer runs through a range.
import { cutOffNote, MOST_TERMS, termCell, VALUE_NAMES } from "../answer.ts";
import { h, labelled, scroller, table, textField, type Child } from "../dom.ts";
import { readTerms } from "../engine/replies.ts";
import { drawingButton, exportButtons } from "../export.ts";
import { refuse } from "../outlet.ts";
import { needValues, request, valuesWithout, variables, type Question } from "../question.ts";
import { plot } from "./plot.ts";
import { caption, chosenVariable, variableMenu, type View } from "./view.ts";

/** Up to the value in use, as the model is known to manage that. */
function defaultRange({ base }: Question, name: string): string {
  const value = Number(base.values.get(name));
  return `1..${Number.isInteger(value) && value >= 5 ? Math.min(value, 40) : 10}`;
}

function render(question: Question, name: string, output: string): Child[] {
  const terms = readTerms(output);
  const places = terms.map(({ label }) => label.slice(name.length + 1));
  if (terms.some(({ label }) => label.includes(" ")))
    return [h("p", { class: "aside" }, "There is no one sequence, as the model has cases or another range.")];
  const valueName = VALUE_NAMES[question.goal];
  const modulus = terms.every((term) => term.modulus === terms[0]?.modulus) ? terms[0]?.modulus : "its own modulus";
  const drawing = plot(
    name,
    terms.map(({ value }, index) => ({ place: places[index] ?? "", value })),
  );
  const text = terms.map(({ value }, index) => `${places[index]} ${value || "none"}\n`).join("");
  const rows = terms.map((term, index) => [h("th", { scope: "row" }, places[index] ?? ""), termCell(term)]);
  const more = drawing ? [drawingButton("Save plot", `${question.stem}-plot.svg`, drawing)] : [];
  return [
    caption(
      `${valueName} for each ${name}${modulus ? `, modulo ${modulus}` : ""}`,
      exportButtons(`${question.stem}-terms.txt`, text, ...more),
    ),
    drawing,
    scroller("Terms", table([name, valueName], rows)),
  ];
}

export const terms: View = {
  id: "terms",
  title: "Terms",

  controls(question, options) {
    const varied = chosenVariable(variables(question), options);
    if (!varied) return [];
    const placeholder = defaultRange(question, varied.name);
    const range = textField(options.get("range"), (typed) => options.set("range", typed), { placeholder });
    return [variableMenu("Vary", variables(question), options), labelled(`Range of ${varied.name}`, range)];
  },

  async show(job, question, options) {
    const varied =
      chosenVariable(variables(question), options) ??
      refuse(
        "there is no integer to vary",
        "terms need one such as `n`, with its value in a field and not in the input",
      );
    needValues(question, varied);
    const range = options.get("range").trim() || defaultRange(question, varied.name);
    const values = valuesWithout(question, [varied]).set(varied.name, /^[^.,[]+$/.test(range) ? `[${range}]` : range);
    const { output, cutOff } = await job.ask(request(question, "solve", { values, ...MOST_TERMS }), (sofar) =>
      job.show(...render(question, varied.name, sofar)),
    );
    job.show(...render(question, varied.name, output), cutOff && cutOffNote(readTerms(output).length));
  },
};
