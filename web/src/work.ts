// All that the user has typed and chosen, and its form in links and in storage.

export interface Work {
  name: string;
  model: string;
  values: Map<string, string>;
  input: string;
  exact: boolean;
  view: string;
  /** The views' own settings, such as a seed. */
  options: Map<string, string>;
}

export function newWork(name: string, model: string): Work {
  return { name, model, values: new Map(), input: "", exact: false, view: "pictures", options: new Map() };
}

export function writeWork(work: Work): string {
  return JSON.stringify({ ...work, values: [...work.values], options: [...work.options] });
}

function readText(found: unknown): string {
  return typeof found === "string" ? found : "";
}

function readPairs(found: unknown): Map<string, string> {
  const pairs: unknown[][] = Array.isArray(found) ? found.filter(Array.isArray) : [];
  return new Map(pairs.map(([name, value]) => [readText(name), readText(value)]));
}

/** The text may come from anybody's link, so nothing in it is taken on trust. */
export function readWork(written: string): Work | null {
  try {
    const found: Partial<Record<keyof Work, unknown>> = JSON.parse(written);
    if (typeof found.model !== "string") return null;
    return {
      name: readText(found.name).slice(0, 40) || "untitled",
      model: found.model.replace(/\r\n?/g, "\n"),
      values: readPairs(found.values),
      input: readText(found.input),
      exact: found.exact === true,
      view: readText(found.view),
      options: readPairs(found.options),
    };
  } catch {
    return null;
  }
}

/** The part of a link after `#`, which the browser sends to no server. */
export function writeFragment(work: Work): string {
  const bytes = Array.from(new TextEncoder().encode(writeWork(work)), (byte) => String.fromCharCode(byte));
  return btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function readFragment(fragment: string): Work | null {
  try {
    const bytes = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
    return readWork(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
  } catch {
    return null;
  }
}
