// Reads the two formats that engine/bridge.c writes itself.

export interface Parameter {
  name: string;
  isInteger: boolean;
  isArray: boolean;
  isInput: boolean;
  hasDefault: boolean;
}

const GOALS = ["none", "maximize", "minimize", "average"] as const;

export interface Description {
  goal: (typeof GOALS)[number];
  parameters: Parameter[];
}

export interface Term {
  /** Its case and the values of its ranges, such as "case 2" or "n=3 k=1"; empty for a lone answer. */
  label: string;
  modulus: string | null;
  /** Empty if there is no outcome. */
  value: string;
}

function rowsOf(output: string): string[][] {
  return output
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
}

export function readDescription(output: string): Description {
  const [goal, ...rows] = rowsOf(output);
  const parameters = rows.map(([name = "", traits = ""]) => {
    const has = (place: number): boolean => traits[place] === "1";
    return { name, isInteger: has(0), isArray: has(1), isInput: has(2), hasDefault: has(3) };
  });
  return { goal: GOALS[Number(goal)] ?? "none", parameters };
}

export function readTerms(output: string): Term[] {
  return rowsOf(output).map(([caseNumber, modulus = "0", ranges = "", ...value]) => ({
    label: `${caseNumber === "0" ? "" : `case ${caseNumber}`} ${ranges}`.trim(),
    modulus: modulus === "0" ? null : modulus,
    value: value.join("\t"),
  }));
}
