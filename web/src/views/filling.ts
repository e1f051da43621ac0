// The table of the dynamic program, filled one entry at a time.
import { button, h, scroller, table } from "../dom.ts";
import { shorten } from "../numbers.ts";
import type { Entry, Lesson, Tabled, Worked } from "./lesson.ts";

const STEP_MILLISECONDS = 650;
const MOST_SHOWN_TERMS = 12;

/** An entry's terms in numbers, as in "2 × 3 + 1" or "max(30, 0 + 50)". */
function working({ combine, entries }: Worked, { terms }: Entry): string {
  const [joint, neutral] = combine === "sum" ? [" × ", "1"] : [" + ", "0"];
  const written = terms.map(({ from, price }) => {
    const parts = from.map((place) => entries[place]?.value ?? "none");
    return (price === neutral && parts.length ? parts : [...parts, price]).join(joint);
  });
  const shown = written.length > MOST_SHOWN_TERMS ? [...written.slice(0, MOST_SHOWN_TERMS), "…"] : written;
  return combine === "sum" || shown.length < 2 ? shown.join(" + ") : `${combine}(${shown.join(", ")})`;
}

/** For a lesson that has only a table: its cells in reading order, each with the terms that the transitions give,
 * where those do add up to it. */
export function workedByRows({ table: grid, states, transitions }: Lesson): Worked {
  const { columns, rows } = grid ?? { columns: [], rows: [] };
  const entries: Entry[] = [];
  const term = (row: number, state: string, price: string): Entry["terms"] => {
    const place = entries.findIndex((entry) => entry.row === row && columns[entry.column ?? 0] === state);
    return place < 0 || price === "0" ? [] : [{ from: [place], price }];
  };
  for (const [row, values] of rows.entries())
    for (const [column, value] of [...values.entries()].slice(1)) {
      const title = columns[column];
      const terms = states.some(({ name }) => name === title)
        ? transitions.filter(({ to }) => to === title).flatMap(({ from, ways }) => term(row - 1, from, `${ways}`))
        : states.flatMap(({ name, finish }) => term(row, name, finish ?? "0"));
      const sum = terms.reduce((all, { from, price }) => all + Number(price) * Number(entries[from[0] ?? 0]?.value), 0);
      const name = `${[columns[0], values[0]].filter(Boolean).join("=")}, ${title}`;
      entries.push({ name, value, row, column, terms: `${sum}` === value ? terms : [] });
    }
  return { made_up: false, values: {}, letters: [], combine: "sum", entries };
}

export function fillingTable({ table: grid, worked }: Tabled): HTMLElement | null {
  if (!grid?.rows.length) return null;
  const body = grid.rows.map((values) =>
    values.map((value, column) =>
      column ? h("td", {}, h("span", {}, shorten(value, 24))) : h("th", { scope: "row" }, value),
    ),
  );
  const box = scroller("Table", table(grid.columns, body));
  if (!worked?.entries.length) return h("div", { class: "filling" }, box);
  const { entries } = worked;
  const cells = entries.map(({ row, column }) => (row === null || column === null ? undefined : body[row]?.[column]));
  const slider = h("input", { type: "range", min: 1, max: entries.length, "aria-label": "Cells filled" });
  const sum = h("p", { class: "sum", "aria-live": "polite" });
  let playing = 0;

  const fillTo = (count: number): void => {
    slider.value = `${count}`;
    const last = slider.valueAsNumber - 1;
    const target = entries[last];
    if (!target) return;
    const sources = new Set(target.terms.flatMap(({ from }) => from));
    for (const [place, cell] of cells.entries())
      if (cell)
        cell.className = place > last ? "unfilled" : place === last ? "target" : sources.has(place) ? "source" : "";
    const steps = working(worked, target);
    sum.textContent = [target.name, steps.includes(" ") && steps, target.value ?? "none"].filter(Boolean).join(" = ");
  };
  const pause = (): void => {
    clearInterval(playing);
    playing = 0;
    play.textContent = "Play";
  };
  const step = (by: number): void => fillTo(slider.valueAsNumber + by);
  const play = button("Play", () => {
    if (playing) return pause();
    if (slider.valueAsNumber === entries.length) fillTo(1);
    play.textContent = "Pause";
    playing = window.setInterval(() => {
      step(1);
      if (!slider.isConnected || slider.valueAsNumber === entries.length) pause();
    }, STEP_MILLISECONDS);
  });
  const byHand = (by: number) => (): void => {
    pause();
    step(by);
  };
  slider.addEventListener("input", byHand(0));

  fillTo(entries.findIndex(({ row }) => row === 2) + 1);
  const controls = h("div", { class: "stepper" }, play, button("Back", byHand(-1)), button("Step", byHand(1)), slider);
  const example = [...Object.entries(worked.values).map(([name, value]) => `${name} = ${value}`), ...worked.letters];
  const remark = `${worked.made_up ? "For a made-up example" : "For"}: ${shorten(example.join("; "), 400)}`;
  return h("div", { class: "filling" }, example.length > 0 && h("p", { class: "aside" }, remark), controls, box, sum);
}
