// The row of views, and the controls of the one that is open.
import { button, byId, put, type Child } from "./dom.ts";
import { explanation } from "./views/explanation.ts";
import { formula } from "./views/formula.ts";
import { pictures } from "./views/pictures.ts";
import { program } from "./views/program.ts";
import { terms } from "./views/terms.ts";
import type { View } from "./views/view.ts";

const VIEWS = [pictures, terms, formula, explanation, program];

export function viewCalled(id: string): View {
  return VIEWS.find((view) => view.id === id) ?? pictures;
}

export function buildTabs(open: (id: string) => void): void {
  const tabs = VIEWS.map(({ id, title }) =>
    button(title, () => open(id), { role: "tab", id: `tab-${id}`, "aria-controls": "view" }),
  );
  put(byId("tabs"), ...tabs);
  for (const [index, tab] of tabs.entries())
    tab.addEventListener("keydown", (event) => {
      const targets: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      const target = targets[event.key];
      if (target === undefined) return;
      event.preventDefault();
      tabs.at(target % tabs.length)?.focus();
      tabs.at(target % tabs.length)?.click();
    });
}

export function selectTab(selected: View): void {
  for (const view of VIEWS) {
    const tab = byId(`tab-${view.id}`);
    tab.ariaSelected = `${view === selected}`;
    tab.tabIndex = view === selected ? 0 : -1;
  }
  byId("view").setAttribute("aria-labelledby", `tab-${selected.id}`);
}

/** The control that has the focus is kept, and takes the place of its new twin. */
export function showControls(controls: Child[]): void {
  const bar = byId("controls");
  const fresh = controls.filter((control) => control instanceof HTMLElement);
  const kept = [...bar.children].find((control) => control.contains(document.activeElement));
  const twin = fresh.findIndex((control) => control.textContent === kept?.textContent);
  if (!kept || twin < 0) return put(bar, ...fresh);
  for (const control of Array.from(bar.children)) if (control !== kept) control.remove();
  kept.before(...fresh.slice(0, twin));
  kept.after(...fresh.slice(twin + 1));
}
