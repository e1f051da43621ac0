// A model that parses, with the values and the input that it has just now.
import type { Command, Request } from "./engine/protocol.ts";
import type { Description, Parameter } from "./engine/replies.ts";
import { refuse } from "./outlet.ts";

/** Past this, text would make the page slow. */
export const MOST_SHOWN_BYTES = 1 << 20;

export interface Question extends Description {
  /** For the names of files. */
  stem: string;
  base: Pick<Request, "model" | "values" | "input" | "exact" | "memoryBytes">;
}

export function request(question: Question, command: Command, more: Partial<Request> = {}): Request {
  return { ...question.base, command, mostBytes: MOST_SHOWN_BYTES, ...more };
}

/** The engine would say this too, but in the words of the command line. */
export function needValues({ parameters, base }: Question, except?: Parameter): void {
  const isGiven = ({ name, hasDefault, isInput }: Parameter): boolean =>
    base.values.has(name) || hasDefault || (isInput && base.input.length > 0);
  const missing = parameters.filter((parameter) => parameter !== except && !isGiven(parameter));
  if (missing.some(({ isArray }) => isArray)) refuse("this model reads input", "paste it under Input, or open a file");
  const names = new Intl.ListFormat("en").format(missing.map(({ name }) => `\`${name}\``));
  if (names) refuse(`${names} ${missing.length > 1 ? "need values" : "needs a value"}`, "type one under Values");
}

/** The integers that can vary without changing how the input is read, the likeliest length first. */
export function variables({ parameters, base }: Question): Parameter[] {
  const readsArrays = parameters.some(({ isArray }) => isArray);
  const isRead = ({ name, isInput }: Parameter): boolean =>
    isInput && !base.values.has(name) && (readsArrays || base.input.length > 0);
  const rank = ({ name, hasDefault }: Parameter): number => Number(name !== "n") + Number(hasDefault);
  return parameters.filter((one) => one.isInteger && !isRead(one)).toSorted((a, b) => rank(a) - rank(b));
}

export function valuesWithout({ base }: Question, unwanted: readonly Parameter[]): Map<string, string> {
  return new Map([...base.values].filter(([name]) => !unwanted.some((parameter) => parameter.name === name)));
}
