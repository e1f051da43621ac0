// Starts the page, and serves the buttons along its top.
import { byId } from "./dom.ts";
import { lastOpened, withStorage } from "./drafts.ts";
import { copy, toast } from "./export.ts";
import { fillDrafts, fillGallery, firstExample } from "./gallery.ts";
import { Session } from "./session.ts";
import { readFragment, writeFragment, type Work } from "./work.ts";

const THEME = "ways.theme";
const LONGEST_LINK = 500_000;
const session = new Session();

function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", action);
}

function dialog(id: string): HTMLDialogElement {
  const found = byId(id);
  if (!(found instanceof HTMLDialogElement)) throw new Error(`#${id} is no dialog`);
  return found;
}

function offerWork(id: string, fill: (open: (work: Work, key?: string) => void) => void): void {
  const box = dialog(id);
  onClick(`open-${id}`, () => {
    fill((work, key) => {
      box.close();
      session.open(work, key);
    });
    box.showModal();
  });
  box.addEventListener("click", ({ target }) => target === box && box.close());
}

/** The link then leaves the address, so that a reload keeps what has been done since. */
function openLink(): boolean {
  const fragment = location.hash.slice(1);
  if (!fragment) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const work = readFragment(fragment);
  if (work) session.open(work);
  else toast("That link is damaged, perhaps cut short");
  return work !== null;
}

async function share(): Promise<void> {
  const link = new URL(`#${writeFragment(session.work)}`, location.href).href;
  if (link.length > LONGEST_LINK) return toast("The model and its input are too long for a link");
  const done = session.form.attached ? "Link copied, without the attached file" : "Link copied";
  if (!(await copy(link, done))) prompt("Copy this link:", link);
}

/** The reference stands beside the page, so that one can type while reading it. */
async function toggleReference(): Promise<void> {
  const box = dialog("reference");
  if (box.open) return box.close();
  box.show();
  if (!byId("reference-body").hasChildNodes()) (await import("./reference.ts")).showReference();
}

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = isDark ? "light" : "dark";
  dataset.theme = theme;
  withStorage(() => localStorage.setItem(THEME, theme), undefined);
}

document.documentElement.dataset.theme = withStorage(() => localStorage.getItem(THEME), null) ?? "";
offerWork("gallery", fillGallery);
offerWork("drafts", fillDrafts);
onClick("open-reference", toggleReference);
onClick("share", share);
onClick("theme", toggleTheme);
byId("reference").addEventListener("keydown", ({ key }) => key === "Escape" && dialog("reference").close());
addEventListener("hashchange", openLink);
if (!openLink()) {
  const last = lastOpened();
  session.open(last?.work ?? firstExample(), last?.key);
}
