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
  | "short_answers";

export interface Lesson extends Record<Sentences, string[]> {
  states: State[];
  transitions: Transition[];
  complete: boolean;
  table: { columns: string[]; rows: string[][] } | null;
  method: { name: string } | null;
}
