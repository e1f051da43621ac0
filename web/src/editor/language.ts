// Colours and completion. Any word may also be a name, so a statement is known by its place, and a function by its
// bracket. Only the engine really parses.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import type { StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { CONNECTIVES, CONSTANTS, FUNCTIONS, STATEMENTS } from "./words.ts";

const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const STATEMENT_START = /(^|;)\s*$/;

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  const startsStatement = STATEMENT_START.test(stream.string.slice(0, stream.pos));
  if (stream.match(/#.*/)) return "comment";
  if (stream.match(/"[^"]*"?/) || stream.match(/'.'/u)) return "string";
  if (stream.match(/\d[\d_]*(\.\d+)?(e\d+)?/)) return "number";
  if (startsStatement && stream.match(/up +to\b/)) return "keyword";
  if (!stream.match(NAME)) return stream.next() ? "operator" : null;
  const word = stream.current();
  if (startsStatement && Object.hasOwn(STATEMENTS, word.replace(/ise$/, "ize"))) return "keyword";
  if (stream.peek() === "(" && Object.hasOwn(FUNCTIONS, word)) return "macroName";
  return CONNECTIVES.includes(word) ? "operatorKeyword" : CONSTANTS.includes(word) ? "atom" : "variableName";
}

function described(words: Record<string, string>, ending: string): Completion[] {
  return Object.entries(words).map(([label, detail], index) => ({
    label,
    detail,
    apply: label + ending,
    boost: 50 - index,
  }));
}

function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  const typed = context.matchBefore(NAME);
  if ((!typed && !context.explicit) || /comment|string/.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
  const from = typed?.from ?? pos;
  if (STATEMENT_START.test(state.sliceDoc(state.doc.lineAt(pos).from, from)))
    return { from, options: described(STATEMENTS, " ") };
  // A short word is most often whole, as `n` is, and Enter must then begin a new line.
  if (typed && typed.text.length < 2 && !context.explicit) return null;
  const elsewhere = `${state.sliceDoc(0, from)} ${state.sliceDoc(pos)}`.replace(/"[^"\n]*"|#.*/g, "");
  const words = new Set([...CONNECTIVES, ...CONSTANTS, ...(elsewhere.match(new RegExp(NAME, "gu")) ?? [])]);
  if (typed && words.has(typed.text) && !context.explicit) return null;
  const names = [...words].filter((word) => !Object.hasOwn(STATEMENTS, word) && !Object.hasOwn(FUNCTIONS, word));
  return { from, options: [...described(FUNCTIONS, "("), ...names.map((label) => ({ label }))] };
}

export const waysLanguage = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: "#" }, autocomplete: complete } }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.operatorKeyword, class: "connective" },
      { tag: tags.keyword, class: "keyword" },
      { tag: tags.macroName, class: "function" },
      { tag: tags.atom, class: "function" },
      { tag: tags.string, class: "string" },
      { tag: tags.number, class: "number" },
      { tag: tags.comment, class: "comment" },
    ]),
  ),
];
