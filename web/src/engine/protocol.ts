// What passes between the page and the worker that runs the engine.

export type Command = "describe" | "solve" | "list" | "sample" | "unrank" | "show" | "formula" | "explain" | "emit";

/** The core is smaller, and lacks "formula", "explain" and "emit". */
export type Build = "core" | "whole";

export interface Engine {
  build: Build;
  compiled: WebAssembly.Module;
}

export interface Request {
  command: Command;
  model: string;
  values: ReadonlyMap<string, string>;
  input: string | Uint8Array;
  exact: boolean;
  memoryBytes: number;
  format?: string;
  /** How many outcomes, or the rank of one. */
  amount?: string;
  seed?: string;
  /** The output is cut off past either. */
  mostBytes: number;
  mostLines?: number;
}

/** An error or a warning. `file` is "model", "input" or a parameter's name; without a place, `line` is 0. */
export interface Message {
  file: string;
  line: number;
  column: number;
  text: string;
  excerpt: string;
  hint: string;
}

export interface Progress {
  phase: string;
  /** Negative if it is unknown. */
  fraction: number;
  bytes: number;
}

export interface Ending {
  /** A `ways_status`. */
  status: number;
  failure: Message | null;
  warnings: Message[];
  cutOff: boolean;
  /** The worker has crashed, or holds much memory, which WebAssembly cannot give back. */
  spent: boolean;
}

export type Report = { output: string } | { progress: Progress } | { ending: Ending };

export const INVALID = 2;
export const LIMIT = 3;

export function plainMessage(text: string, hint = ""): Message {
  return { file: "", line: 0, column: 0, text, excerpt: "", hint };
}
