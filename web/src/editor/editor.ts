// The model's text, with the engine's errors underlined in it.
import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { notice } from "../outlet.ts";
import type { Message } from "../engine/protocol.ts";
import { waysLanguage } from "./language.ts";

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/u;

/** The column counts characters, and the excerpt's `^~~` is as wide as the fault is on a terminal. */
function rangeOf(text: Text, { line, column, excerpt }: Message): { from: number; to: number } {
  const faulty = text.line(Math.min(line, text.lines));
  const characters = Array.from(faulty.text);
  const from = faulty.from + characters.slice(0, column - 1).join("").length;
  let width = /\^~*$/.exec(excerpt)?.[0].length ?? 1;
  let to = from;
  for (const character of characters.slice(column - 1)) {
    if (width <= 0) break;
    width -= WIDE.test(character) ? 2 : 1;
    to += character.length;
  }
  // Past the end of a line there is nothing to underline, so the last word is.
  return to > from ? { from, to } : { from: faulty.from + Math.max(0, faulty.text.search(/\S+\s*$/)), to };
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, edited: (model: string) => void) {
    // Tab is left to the browser, so that the keyboard can leave.
    this.extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      autocompletion({ icons: false }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      placeholder("Say what to count, as in: sequence 5 of 0..1"),
      waysLanguage,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Model" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && edited(state.doc.toString())),
    ];
    this.view = new EditorView({ parent });
  }

  open(model: string): void {
    this.view.setState(EditorState.create({ doc: model, extensions: this.extensions }));
  }

  underline(errors: Message[], warnings: Message[]): void {
    const { state } = this.view;
    const marks = (messages: Message[], severity: "error" | "warning"): Diagnostic[] =>
      messages
        .filter(({ file, line }) => file === "model" && line > 0)
        .map((message) => {
          const { from, to } = rangeOf(state.doc, message);
          const renderMessage = (): Node => notice({ ...message, line: 0 }, severity);
          return { from, to, severity, message: message.text, renderMessage };
        });
    this.view.dispatch(setDiagnostics(state, [...marks(errors, "error"), ...marks(warnings, "warning")]));
  }
}
