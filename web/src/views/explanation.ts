// The editorial: states, recurrence and table. A part that the engine leaves empty is left out.
import { h, prose, scroller, table, type Child } from "../dom.ts";
import { drawingButton, exportButtons } from "../export.ts";
import { request } from "../question.ts";
import { diagram } from "./diagram.ts";
import { fillingTable } from "./filling.ts";
import type { Lesson } from "./lesson.ts";
import { askWhole, caption, listing, type View } from "./view.ts";

const MOST_LISTED_STATES = 32;

function paragraphs(sentences: string[]): Child[] {
  return sentences.map((sentence) => h("p", {}, ...prose(sentence)));
}

function bullets(sentences: string[]): Child {
  return sentences.length > 0 && h("ul", {}, ...sentences.map((sentence) => h("li", {}, ...prose(sentence))));
}

function formulas(label: string, lines: string[]): Child {
  return lines.length > 0 && listing(label, lines.join("\n"));
}

function section(title: string, ...parts: Child[]): Child {
  return parts.some(Boolean) && h("section", {}, h("h3", {}, title), ...parts);
}

function meanings({ states, complete }: Lesson): Child[] {
  const shown = states.slice(0, MOST_LISTED_STATES);
  const rows = shown.map(({ name, meaning, example }) => [
    h("th", { scope: "row" }, name),
    h("td", { class: "words" }, ...prose(meaning ?? (example ? `as after ${example}` : ""))),
  ]);
  if (!rows.length) return [];
  const isPart = !complete || shown.length < states.length;
  return [
    scroller("States", table(["State", "Meaning"], rows)),
    isPart && h("p", { class: "aside" }, "These are only the first states."),
  ];
}

export const explanation: View = {
  id: "explanation",
  title: "Explanation",
  controls: () => [],

  async show(job, question) {
    const lesson: Lesson = JSON.parse(await askWhole(job, request(question, "explain", { format: "json" })));
    const markdown = await askWhole(job, request(question, "explain", { format: "markdown" }));
    const drawing = diagram(lesson);
    const more = drawing ? [drawingButton("Save diagram", `${question.stem}-states.svg`, drawing)] : [];
    const tooMany =
      !drawing && lesson.transitions.length > 0 && h("p", { class: "aside" }, "There are too many to draw.");
    const parts = [
      section("Problem", ...paragraphs(lesson.problem)),
      section("States", ...paragraphs(lesson.state), bullets(lesson.remembers), ...meanings(lesson)),
      section("Transitions", drawing && scroller("Diagram", drawing), tooMany, bullets(lesson.steps)),
      section(
        "Recurrence",
        ...paragraphs(lesson.definition),
        formulas("Equations", lesson.equations),
        ...paragraphs(lesson.remarks),
      ),
      section("Base case", formulas("Base case", lesson.base_case), ...paragraphs(lesson.equal_counts)),
      section("Table", fillingTable(lesson)),
      section("Answer", formulas("Answer", lesson.answer), ...paragraphs(lesson.short_answers)),
    ];
    const remark = lesson.method ? `A count of this size takes the method “${lesson.method.name}”` : "";
    job.show(
      caption(remark, exportButtons(`${question.stem}.md`, markdown, ...more)),
      h("article", { class: "lesson" }, ...parts),
    );
  },
};
