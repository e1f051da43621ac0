// The answer: one value, or a line for each case and each value of a range.
import { h, scroller, table, type Child } from "./dom.ts";
import type { Message } from "./engine/protocol.ts";
import { readTerms, type Term } from "./engine/replies.ts";
import { exportButtons } from "./export.ts";
import { remarkOn, shorten } from "./numbers.ts";
import { notice, refuse, type Job } from "./outlet.ts";
import { needValues, request, type Question } from "./question.ts";

export const VALUE_NAMES = { none: "Count", maximize: "Maximum", minimize: "Minimum", average: "Average" };
export const MOST_TERMS = { mostLines: 500, mostBytes: 32 << 20 };
const LONGEST_LARGE = 24;
const LONGEST_WHOLE = 240;
const LONGEST_IN_TABLE = 48;

export function termCell({ value }: Term): HTMLElement {
  const remark = (value.length > LONGEST_IN_TABLE || value.includes("/")) && remarkOn(value);
  return h("td", {}, shorten(value, LONGEST_IN_TABLE) || "none", remark && h("small", {}, remark));
}

export function cutOffNote(shown: number): HTMLElement {
  return h("p", { class: "aside" }, `Only the first ${shown} are shown.`);
}

function lone({ value }: Term): HTMLElement {
  const shown = value.length > LONGEST_WHOLE ? shorten(value, 60) : value || "No outcome";
  if (shown.length <= LONGEST_LARGE) return h("output", { class: "value" }, shown);
  const about = value.includes("/") && remarkOn(value);
  return h("div", {}, about && h("p", { class: "value" }, about), h("output", { class: "value long" }, shown));
}

function several(terms: Term[], valueName: string): HTMLElement {
  const rows = terms.map((term) => [h("th", { scope: "row" }, term.label), termCell(term)]);
  return scroller("Answers", table(["For", valueName], rows));
}

function render(question: Question, terms: Term[]): Child[] {
  const [first] = terms;
  if (!first) return [h("p", { class: "aside" }, "There is no case to answer.")];
  const name = VALUE_NAMES[question.goal];
  const isLongFraction = first.value.includes("/") && first.value.length > LONGEST_LARGE;
  const remarks = [
    first.modulus && `modulo ${first.modulus}`,
    !first.label && !isLongFraction && remarkOn(first.value),
  ];
  const sameModulus = terms.every(({ modulus }) => modulus === first.modulus);
  const caption = h("span", {}, sameModulus ? remarks.filter(Boolean).join(" · ") : "each with its own modulus");
  const text = terms.map(({ label, value }) => (label ? `${label} ${value}\n` : value)).join("");
  return [
    h("div", { class: "heading" }, h("h2", {}, name), caption, exportButtons(`${question.stem}.txt`, text)),
    first.label ? several(terms, name) : lone(first),
  ];
}

/** Gives the warnings. */
export async function showAnswer(job: Job, question: Question): Promise<Message[]> {
  needValues(question);
  const { output, warnings, cutOff } = await job.ask(request(question, "solve", MOST_TERMS), (sofar) =>
    job.show(...render(question, readTerms(sofar))),
  );
  const terms = readTerms(output);
  if (cutOff && !terms.length) refuse("the answer has too many digits for the page", "add a line such as `mod 1e9+7`");
  const notices = warnings.map((warning) => notice(warning, "warning"));
  job.show(...render(question, terms), cutOff && cutOffNote(terms.length), ...notices);
  return warnings;
}
