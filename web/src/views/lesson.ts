// The JSON of `ways explain`, as docs/explain.md describes it. Any list may be empty.

export interface State {
  name: string;
  meaning: string | null;
  example: string | null;
  finish: string | null;
}

export interface Transition {
  from: string;
  to: string;
  by: string;
  ways: number | string;
}

export type Sentences =
  | "problem"
  | "state"
  | "remembers"
  | "steps"
  | "definition"
  | "equations"
  | "remarks"
  | "base_case"
  | "equal_counts"
  | "answer"
  | "short_answers"
  | "cost"
  | "method_notes";

export interface Entry {
  name: string;
  value: string | null;
  row: number | null;
  column: number | null;
  terms: { from: number[]; price: string }[];
}

export interface Worked {
  made_up: boolean;
  values: Record<string, string>;
  letters: string[];
  combine: "sum" | "max" | "min";
  entries: Entry[];
}

export interface Tabled {
  table: { columns: string[]; rows: string[][] } | null;
  worked: Worked | null;
}

export interface Lesson extends Record<Sentences, string[]>, Tabled {
  states: State[];
  transitions: Transition[];
  complete: boolean;
  shortcut: (Record<"why" | "equations" | "example" | "cost", string[]> & Tabled & { name: string }) | null;
}
