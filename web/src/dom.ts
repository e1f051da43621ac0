// Builds elements. A string only ever becomes a text node or an attribute, so a model's words cannot be markup.

export type Child = Node | string | null | false;
type Attributes = Record<string, string | number | boolean>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes))
    if (value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  put(element, ...children);
  return element;
}

/** Replaces an element's children. */
export function put(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

export function h<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export function button(label: string, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = h("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

export function textField(value: string, change: (typed: string) => void, attributes: Attributes = {}) {
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const made = h("input", { ...plain, value, ...attributes });
  made.addEventListener("input", () => change(made.value));
  return made;
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  return h("label", { class: "labelled" }, h("span", {}, label), control);
}

/** A value and its label. */
export type Choice = readonly [string, string];

export function menu(choices: readonly Choice[], chosen: string, change: (value: string) => void): HTMLSelectElement {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  const made = h("select", {}, ...options);
  made.addEventListener("change", () => change(made.value));
  return made;
}

/** Radio buttons that are drawn as one strip. */
export function strip(name: string, choices: readonly Choice[], chosen: string, change: (value: string) => void) {
  const labels = choices.map(([value, label]) => {
    const radio = h("input", { type: "radio", name, value, checked: value === chosen });
    radio.addEventListener("change", () => change(value));
    return h("label", {}, radio, h("span", {}, label));
  });
  return h("div", { class: "strip", role: "radiogroup", "aria-label": name }, ...labels);
}

/** A box that the keyboard can scroll. */
export function scroller(label: string, content: Node): HTMLElement {
  return h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, content);
}

export function table(head: string[], rows: HTMLElement[][]): HTMLElement {
  const heading = h("thead", {}, h("tr", {}, ...head.map((name) => h("th", { scope: "col" }, name))));
  return h("table", {}, heading, h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells))));
}

/** The engine's sentences have `code` between backquotes. */
export function prose(sentence: string): Child[] {
  return sentence.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** Raises a first word, unless it is a name such as `n`. */
export function capitalised(sentence: string): string {
  return sentence.replace(/^(a |\p{Ll}{2})/u, (start) => start.charAt(0).toUpperCase() + start.slice(1));
}
