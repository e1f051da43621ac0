// The examples and the drafts. An example is a built-in model, with the values that examples.json gives it.
import { button, byId, capitalised, h, put, type Child } from "./dom.ts";
import { deleteDraft, listDrafts, type Draft } from "./drafts.ts";
import kinds from "./examples.json";
import { newWork, type Work } from "./work.ts";

export interface Example {
  values?: Record<string, string>;
  input?: string;
  view?: string;
  options?: Record<string, string>;
}

const KINDS: Record<string, Record<string, Example>> = kinds;
const MODELS = import.meta.glob<string>("../../models/*.ways", { query: "?raw", import: "default", eager: true });

function workOf(name: string, example: Example): Work {
  const work = newWork(name, MODELS[`../../models/${name}.ways`]?.trimEnd() ?? "");
  work.values = new Map(Object.entries(example.values ?? {}));
  work.options = new Map(Object.entries(example.options ?? {}));
  return { ...work, input: example.input ?? "", view: example.view ?? work.view };
}

export function firstExample(): Work {
  return workOf("zoo", kinds["The founding problems"].zoo);
}

function card(name: string, line: string, open: () => void): HTMLElement {
  const made = button("", open, { class: "card", "data-name": name });
  put(made, h("strong", {}, name), h("span", {}, line));
  return made;
}

/** A built-in model begins with "# name: what it is". */
function titleOf(model: string): string {
  return capitalised(/^# \w+: (.*)/.exec(model)?.[1] ?? "");
}

function draftCard({ key, begun, work }: Draft, open: (work: Work, key: string) => void): HTMLElement {
  const gist = work.model.slice(0, 2000).replace(/^#.*/gm, "").trim().replace(/\n+/g, "; ").slice(0, 90);
  const when = begun.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const opening = card(work.name, gist, () => open(work, key));
  opening.append(h("small", {}, when));
  const remove = (): void => {
    if (!confirm(`Delete the draft “${work.name}” of ${when}?`)) return;
    deleteDraft(key);
    entry.remove();
  };
  const entry = h("div", { class: "draft" }, opening, button("Delete", remove, { class: "quiet" }));
  return entry;
}

function group(title: string, cards: HTMLElement[]): Child {
  return cards.length > 0 && h("section", {}, h("h3", {}, title), h("div", { class: "cards" }, ...cards));
}

export function fillGallery(open: (work: Work, key?: string) => void): void {
  const groups = Object.entries(KINDS).map(([kind, examples]) => {
    const works = Object.entries(examples).map(([name, example]) => workOf(name, example));
    const cards = works.map((work) => card(work.name, titleOf(work.model), () => open(work)));
    return group(kind, cards);
  });
  put(byId("gallery-body"), ...groups);
}

export function fillDrafts(open: (work: Work, key?: string) => void): void {
  const cards = listDrafts().map((draft) => draftCard(draft, open));
  const fresh = (): void => open(newWork("untitled", "sequence 5 of 0..1\n"));
  const remark =
    "Whatever you edit is kept here, in this browser only. Opening an example or a link replaces none of it.";
  const body = h("div", { class: "cards" }, card("New model", "Start from one line", fresh), ...cards);
  put(byId("drafts-body"), h("p", { class: "aside" }, remark), body);
}
