// Outcomes, as the engine draws them.
import { button, h, labelled, menu, scroller, strip, textField, type Child } from "../dom.ts";
import { INVALID, type Command, type Request } from "../engine/protocol.ts";
import { exportButtons } from "../export.ts";
import { Refusal, refuse, type Job } from "../outlet.ts";
import { needValues, request, type Question } from "../question.ts";
import { drawNetworks } from "./network.ts";
import { askWhole, caption, chosen, listing, type Options, type View } from "./view.ts";

type Mode = readonly [Command, string];
const BEST: Mode = ["show", "The best"];
const OTHER_MODES: [Mode, ...Mode[]] = [
  ["sample", "Random"],
  ["list", "In order"],
  ["unrank", "By rank"],
];
type Pair = readonly [string, string];
const AMOUNTS: [Pair, ...Pair[]] = [
  ["6", "6"],
  ["1", "1"],
  ["12", "12"],
  ["24", "24"],
  ["60", "60"],
];
const FORMATS: [Pair, ...Pair[]] = [
  ["svg", "Drawing"],
  ["text", "Text"],
];

function settings({ goal }: Question, options: Options) {
  const hasBest = goal === "maximize" || goal === "minimize";
  const modes: [Mode, ...Mode[]] = [...OTHER_MODES, BEST];
  const [mode] = chosen(modes, options.get("outcomes") || (hasBest ? BEST[0] : ""));
  return {
    modes,
    mode,
    hasBest,
    amount: chosen(AMOUNTS, options.get("amount"))[0],
    format: chosen(FORMATS, options.get("drawn"))[0],
    seed: `${Number.parseInt(options.get("seed"), 10) >>> 0 || 1}`,
    rank: options.get("rank").trim() || "0",
  };
}

/** As an image, a drawing can run no script and load nothing, whatever it holds. */
function picture(drawing: string, description: string): Child {
  const address = URL.createObjectURL(new Blob([drawing], { type: "image/svg+xml" }));
  const image = h("img", { src: address, alt: description });
  for (const event of ["load", "error"]) image.addEventListener(event, () => URL.revokeObjectURL(address));
  // It shrinks to fit, but not so far that its labels are lost.
  image.addEventListener("load", () => (image.style.minWidth = `${image.naturalWidth * 0.4}px`));
  return scroller("Pictures", h("div", { class: "paper" }, image));
}

/** Only a model on a graph takes the format "dot", and the engine refuses it at once for any other. */
async function draw(job: Job, asked: Request): Promise<string> {
  let dot: string;
  try {
    dot = await askWhole(job, { ...asked, format: "dot" });
  } catch (error) {
    if (!(error instanceof Refusal && error.status === INVALID)) throw error;
    const sheet = await askWhole(job, asked);
    return sheet.includes("<g") ? sheet : "";
  }
  return dot && (drawNetworks(dot) ?? refuse("this graph cannot be drawn here", "choose Text in place of Drawing"));
}

export const pictures: View = {
  id: "pictures",
  title: "Pictures",

  controls(question, options) {
    const { modes, mode, amount, format } = settings(question, options);
    const setter = (name: string) => (value: string) => options.set(name, value);
    const shuffle = (): void => options.set("seed", `${1 + Math.floor(Math.random() * 999_999)}`);
    return [
      strip("Outcomes", modes, mode, setter("outcomes")),
      mode === "sample" && button("Shuffle", shuffle),
      (mode === "sample" || mode === "list") && labelled("Show", menu(AMOUNTS, amount, setter("amount"))),
      mode === "unrank" && labelled("Rank", textField(options.get("rank"), setter("rank"), { placeholder: "0" })),
      labelled("As", menu(FORMATS, format, setter("drawn"))),
    ];
  },

  async show(job, question, options) {
    const { mode, hasBest, amount, format, seed, rank } = settings(question, options);
    if (mode === "show" && !hasBest)
      refuse("no outcome is better than another", "add a line with `maximize` or `minimize`");
    needValues(question);
    const more = { format, seed, amount: mode === "unrank" ? rank : amount };
    const asked = request(question, mode, more);
    const output = format === "svg" ? await draw(job, asked) : await askWhole(job, asked);
    if (!output) refuse("there is no outcome to show");
    const kind = hasBest ? "best outcome" : "outcome";
    const remarks: Partial<Record<Command, string>> = {
      sample: `Random ${kind}s, from seed ${seed}`,
      list: `The first ${kind}s`,
      unrank: `The ${kind} of that rank, counted from 0`,
    };
    const remark = remarks[mode] ?? "A best outcome";
    job.show(
      caption(remark, exportButtons(`${question.stem}.${format === "svg" ? "svg" : "txt"}`, output)),
      format === "svg" ? picture(output, remark) : listing("Outcomes", output),
    );
  },
};
