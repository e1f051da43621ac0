// The words of the language, for colours and completion. The commoner come first. A test checks them against the manual.

/** Each with what follows it. */
export const STATEMENTS: Record<string, string> = {
  sequence: "N of SYMBOLS",
  board: "R by C",
  paths: "R by C",
  graph: "N of SYMBOLS",
  input: "n, a[n]",
  let: "NAME = VALUE",
  mod: "M",
  require: "CONDITION",
  forbid: "CONDITION",
  piece: "NAME attacks king",
  tile: "1 by 2",
  blocked: "PLACE",
  wrap: "",
  move: "right, down",
  slide: "right, down",
  start: "PLACE",
  end: "PLACE",
  steps: "K",
  edges: "TABLE",
  edge: "(A, B)",
  choose: "spanning cycle",
  weight: "FACTOR",
  maximize: "VALUE",
  minimize: "VALUE",
  average: "VALUE",
  otherwise: "VALUE",
  digits: "D",
  observe: "VALUE",
  "up to": "rotation, reflection",
};

/** Each with what it gives. */
export const FUNCTIONS: Record<string, string> = {
  count: "cells that hold a symbol",
  sum: "of cells or terms",
  total: "sum over all places",
  places: "where a condition holds",
  distinct: "number of different symbols",
  product: "of cells or terms",
  min: "the least",
  max: "the greatest",
  xor: "exclusive or",
  all: "whether every term holds",
  any: "whether some term holds",
  abs: "absolute value",
  gcd: "greatest common divisor",
  floor: "worked out in integers",
  number: "cells as digits",
  len: "length of an input",
  around: "neighbouring cells",
  matches: "of a pattern",
  contains: "whether a word occurs",
  components: "connected regions",
  joined: "whether two cells connect",
  degree: "chosen edges at a place",
  link: "whether an edge is chosen",
  vertices: "of a graph",
};

export const CONNECTIVES = `and or not in if else for of by as on at where attacks cases until from to both ways`.split(
  " ",
);

export const CONSTANTS = `wazir ferz king knight rook bishop queen right down left up anywhere empty rotated fixed text
  fraction spanning perfect matching forest tree path cycle cycles rotation reflection shift renaming`.split(/\s+/);
