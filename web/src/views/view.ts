// What the five views beside the answer have in common.
import { h, labelled, menu, scroller, type Child, type Choice } from "../dom.ts";
import type { Request } from "../engine/protocol.ts";
import type { Parameter } from "../engine/replies.ts";
import { refuse, type Job } from "../outlet.ts";
import type { Question } from "../question.ts";

/** A view's settings, which are kept in drafts and links. Setting one shows the view anew. */
export interface Options {
  get(name: string): string;
  set(name: string, value: string): void;
}

export interface View {
  id: string;
  title: string;
  controls(question: Question, options: Options): Child[];
  show(job: Job, question: Question, options: Options): Promise<void>;
}

/** The choice that the option names, or else the first. */
export function chosen<C extends readonly [string, ...string[]]>(choices: readonly [C, ...C[]], value: string): C {
  return choices.find(([id]) => id === value) ?? choices[0];
}

export function chosenVariable(candidates: Parameter[], options: Options): Parameter | undefined {
  return candidates.find(({ name }) => name === options.get("variable")) ?? candidates[0];
}

export function variableMenu(label: string, candidates: Parameter[], options: Options): Child {
  const choices = candidates.map(({ name }): Choice => [name, name]);
  const current = chosenVariable(candidates, options)?.name ?? "";
  const change = (name: string): void => options.set("variable", name);
  return choices.length > 1 && labelled(label, menu(choices, current, change));
}

/** The whole output, or a refusal. */
export async function askWhole(job: Job, request: Request): Promise<string> {
  const { output, cutOff } = await job.ask(request);
  return cutOff ? refuse("this is too large to show here", "try smaller values, or the `ways` command") : output;
}

export function listing(label: string, ...content: Child[]): HTMLElement {
  return scroller(label, h("pre", { class: "listing" }, ...content));
}

/** The line above a result, with a remark and its buttons. */
export function caption(remark: string, buttons: HTMLElement): HTMLElement {
  return h("div", { class: "heading" }, h("span", {}, remark), buttons);
}
