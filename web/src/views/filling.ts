// The table of the dynamic program, filled one cell at a time.
import { button, h, scroller, table } from "../dom.ts";
import { shorten } from "../numbers.ts";
import type { Lesson } from "./lesson.ts";

const STEP_MILLISECONDS = 650;

interface Cell {
  row: number;
  column: string;
  value: string;
  element: HTMLElement;
}

type Summand = readonly [times: string, cell: Cell];

function isInteger(text: string): boolean {
  return /^-?\d+$/.test(text);
}

/** The cells that add up to this one. The sum is checked, and there are none where the table works another way. */
function summands({ states, transitions }: Lesson, cells: Cell[], target: Cell): Summand[] {
  const pick = (row: number, name: string, times: string): Summand[] =>
    cells.filter((cell) => cell.row === row && cell.column === name && times !== "0").map((cell) => [times, cell]);
  const found = states.some(({ name }) => name === target.column)
    ? transitions
        .filter(({ to }) => to === target.column)
        .flatMap(({ from, ways }) => pick(target.row - 1, from, `${ways}`))
    : states.flatMap(({ name, finish }) => pick(target.row, name, finish ?? "0"));
  if (!isInteger(target.value) || !found.every(([times, { value }]) => isInteger(times) && isInteger(value))) return [];
  const sum = found.reduce((sofar, [times, { value }]) => sofar + BigInt(times) * BigInt(value), 0n);
  return sum === BigInt(target.value) ? found : [];
}

export function fillingTable(lesson: Lesson): HTMLElement | null {
  const { columns, rows } = lesson.table ?? { columns: [], rows: [] };
  const cells = rows.flatMap((values, row) =>
    values.slice(1).map((value, index): Cell => {
      return { row, column: columns[index + 1] ?? "", value, element: h("td", {}, h("span", {}, shorten(value, 24))) };
    }),
  );
  if (!cells.length) return null;
  const slider = h("input", { type: "range", min: 1, max: cells.length, "aria-label": "Cells filled" });
  const working = h("p", { class: "sum", "aria-live": "polite" });
  let playing = 0;

  const fillTo = (count: number): void => {
    slider.value = `${count}`;
    const target = cells[slider.valueAsNumber - 1];
    if (!target) return;
    for (const [index, { element }] of cells.entries())
      element.className = index < slider.valueAsNumber ? "" : "unfilled";
    target.element.className = "target";
    const sources = summands(lesson, cells, target);
    for (const [, { element }] of sources) element.className = "source";
    const sum = sources.map(([times, { value }]) => (times === "1" ? value : `${times} × ${value}`)).join(" + ");
    const row = [columns[0], rows[target.row]?.[0]].filter(Boolean).join(" = ");
    working.textContent = `${row}, ${target.column}:  ${sum.includes(" ") ? `${sum} = ` : ""}${target.value}`;
  };
  const pause = (): void => {
    clearInterval(playing);
    playing = 0;
    play.textContent = "Play";
  };
  const step = (by: number): void => fillTo(slider.valueAsNumber + by);
  const play = button("Play", () => {
    if (playing) return pause();
    if (slider.valueAsNumber === cells.length) fillTo(1);
    play.textContent = "Pause";
    playing = window.setInterval(() => {
      step(1);
      if (!slider.isConnected || slider.valueAsNumber === cells.length) pause();
    }, STEP_MILLISECONDS);
  });
  const byHand = (by: number) => (): void => {
    pause();
    step(by);
  };
  slider.addEventListener("input", byHand(0));

  fillTo(Math.min(2, rows.length - 1) * (columns.length - 1) + 1);
  const body = rows.map(([name = ""], row) => [
    h("th", { scope: "row" }, name),
    ...cells.filter((cell) => cell.row === row).map(({ element }) => element),
  ]);
  const controls = h("div", { class: "stepper" }, play, button("Back", byHand(-1)), button("Step", byHand(1)), slider);
  return h("div", { class: "filling" }, controls, scroller("Table", table(columns, body)), working);
}
