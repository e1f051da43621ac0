// A standalone solution.
import { h, strip, type Child } from "../dom.ts";
import type { Parameter } from "../engine/replies.ts";
import { exportButtons } from "../export.ts";
import { Refusal, type Job } from "../outlet.ts";
import { request, valuesWithout, variables, type Question } from "../question.ts";
import { askWhole, caption, chosen, listing, type View } from "./view.ts";

const MOST_COLOURED = 60_000;
const KEYWORDS = `and as auto bool break case char class const constexpr continue def do double elif else enum for from
  if import in inline int is lambda long not or raise return sizeof static struct switch template try except typedef
  unsigned using void while with yield u?int\\d+_t size_t __int128`.replace(/\s+/g, "|");

type Language = readonly [id: string, label: string, extension: string];
const LANGUAGES: [Language, ...Language[]] = [
  ["c", "C", "c"],
  ["cpp", "C++", "cpp"],
  ["python", "Python", "py"],
];

function coloured(source: string, language: string): Child[] {
  if (source.length > MOST_COLOURED) return [source];
  const comment = language === "python" ? `#.*|"""[^]*?"""` : String.raw`//.*|/\*[^]*?\*/`;
  const string = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
  const tokens = new RegExp(String.raw`(${comment})|(${string})|(\b\d\w*)|(^#\w+|\b(?:${KEYWORDS})\b)`, "m");
  const kinds = ["", "comment", "string", "number", "keyword"];
  // With its groups, `split` gives plain text and then each kind in turn, of which one has matched.
  return source.split(tokens).flatMap((part: string | undefined, index) => {
    const kind = kinds[index % kinds.length];
    return part ? [kind ? h("span", { class: kind }, part) : part] : [];
  });
}

/** A program that reads every value is the most use. Failing that, it reads the length, and the rest are constants. */
async function write(job: Job, question: Question, format: string) {
  const all = question.parameters.filter(({ hasDefault }) => !hasDefault);
  const attempt = async (read: Parameter[]) => {
    const values = valuesWithout(question, read);
    return { values, source: await askWhole(job, request(question, "emit", { format, values })) };
  };
  try {
    return await attempt(all);
  } catch (error) {
    if (!(error instanceof Refusal) || all.length < 2) throw error;
    return attempt(variables({ ...question, base: { ...question.base, input: "" } }).slice(0, 1));
  }
}

export const program: View = {
  id: "program",
  title: "Program",

  controls(_question, options) {
    const [current] = chosen(LANGUAGES, options.get("language"));
    const languages = LANGUAGES.map(([id, label]) => [id, label] as const);
    return [strip("Language", languages, current, (id) => options.set("language", id))];
  },

  async show(job, question, options) {
    const [language, , extension] = chosen(LANGUAGES, options.get("language"));
    const { values, source } = await write(job, question, language);
    const constants = [...values].map(([name, value]) => `${name} = ${value}`).join(", ");
    job.show(
      caption(
        constants ? `A standalone solution for ${constants}` : "A standalone solution",
        exportButtons(`${question.stem}.${extension}`, source),
      ),
      listing("Program", ...coloured(source, language)),
    );
  },
};
