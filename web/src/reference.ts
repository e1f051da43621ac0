// The manual's pages on the language, which manual.ts has made into HTML. They are fetched when first opened.
import pages from "virtual:manual";
import { byId, menu, put, type Choice } from "./dom.ts";

const body = byId("reference-body");

function turnTo(name: string, heading = ""): void {
  const page = pages.find((candidate) => candidate.name === name);
  if (!page) return;
  chooser.value = name;
  body.innerHTML = page.html; // our own manual, and never anything that a user wrote
  body.scrollTop = 0;
  document.getElementById(`manual-${heading}`)?.scrollIntoView();
}

const choices = pages.map(({ name, title }): Choice => [name, title]);
const chooser = menu(choices, "", turnTo);
chooser.ariaLabel = "Page";
put(byId("reference-pages"), chooser);
body.addEventListener("click", (event) => {
  const target = event.target instanceof HTMLElement && event.target.closest("a")?.dataset;
  if (!target) return;
  event.preventDefault();
  body.focus();
  turnTo(target.page ?? "", target.heading);
});

export function showReference(): void {
  turnTo(chooser.value);
}
