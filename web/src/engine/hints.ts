// The engine's hints name the command's options. These are the page's words for the same things.

const REWORDINGS: [RegExp, string][] = [
  [/--max-memory if the machine has more/, "the memory limit"],
  [/--mod (\S+)/, "a line `mod $1`"],
  [/use --format text.*/, "choose Text in place of Drawing"],
  [/, with --limit or --draws/, ""],
  [/give (\S+)=VALUE on the command line/, "give `$1` a value in its field"],
  [/`ways list`/, "“In order”"],
  [/`ways (count|solve)`( and `ways \w+`)? (still )?gives? the answer/, "the answer above does not need it"],
  [/`ways count` (still )?gives (the|any) term/, "the Terms view $1gives $2 term"],
];

export function reworded(hint: string): string {
  return REWORDINGS.reduce((sofar, [pattern, words]) => sofar.replace(pattern, words), hint);
}
