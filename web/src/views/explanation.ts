// The editorial: states, recurrence and table. A part that the engine leaves empty is left out.
import { h, prose, scroller, table, type Child } from "../dom.ts";
import { drawingButton, exportButtons } from "../export.ts";
import { request } from "../question.ts";
import { diagram } from "./diagram.ts";
import { fillingTable, workedByRows } from "./filling.ts";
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
  // A lone state is a symbol such as dp[i][s], which the sentences have already explained.
  if (rows.length < 2) return [];
  const isPart = !complete || shown.length < states.length;
  return [
    scroller("States", table(["State", "Meaning"], rows)),
    isPart && h("p", { class: "aside" }, "These are only the first states."),
  ];
}

function shortcutSection({ shortcut }: Lesson): Child {
  if (!shortcut) return null;
  const { name, why, equations, example, cost } = shortcut;
  const parts = [...paragraphs(why), formulas("Shortcut", equations), ...paragraphs(example), fillingTable(shortcut)];
  return section(`A shortcut: ${name}`, ...parts, ...paragraphs(cost));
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
      section("Table", fillingTable({ ...lesson, worked: lesson.worked ?? workedByRows(lesson) })),
      section("Answer", formulas("Answer", lesson.answer), ...paragraphs(lesson.short_answers)),
      section("Cost", ...paragraphs(lesson.cost)),
      shortcutSection(lesson),
      section("Method", ...paragraphs(lesson.method_notes)),
    ];
    job.show(
      caption("From the rules to the dynamic program", exportButtons(`${question.stem}.md`, markdown, ...more)),
      h("article", { class: "lesson" }, ...parts),
    );
  },
};
