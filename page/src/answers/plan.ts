// The answer of plan.
import { barChart } from "../charts/bars";
import type { Answer } from "../data";
import { say, table, type Block } from "../dom";
import { counted, number, percent, size, time } from "../words";
import { headline } from "./timings";

const timeParts = ["compute", "bubble", "tensor", "context", "expert", "pipeline", "data"] as const;
const memoryParts = ["weights", "gradients", "optimizer", "activations"] as const;
const degrees = ["tp", "pp", "dp", "cp", "ep"] as const;

export type Step = Record<`${(typeof timeParts)[number]}_s` | `${(typeof memoryParts)[number]}_bytes`, number> &
  Record<(typeof degrees)[number] | "step_s" | "tokens_per_s" | "mfu" | "gpus", number> &
  Record<"micro_batch" | "global_batch" | "virtual_stages", number> & {
    job: string;
    days: number | null;
    recompute: string;
    sharding: string;
    alone_s?: number;
    unmeasured: string;
  };

export const seconds = (value: number): string => time(value * 1e6);

/** The product is the number of GPUs. Experts divide the same GPUs again, so they are no factor of it. */
export function layoutOf(step: Step): string {
  const factors = degrees
    .filter((degree) => degree !== "ep" && step[degree] > 1)
    .map((degree) => `${degree.toUpperCase()}\u00a0${step[degree]}`);
  return (factors.join(" × ") || "one GPU") + (step.ep > 1 ? ` (EP\u00a0${step.ep})` : "");
}

export function stepChart<Row extends Step>(page: Block, steps: Row[], nameOf: (step: Row) => string): void {
  barChart(
    page,
    "Where the step's time goes",
    steps.map((step) => ({ name: nameOf(step), values: timeParts.map((part) => step[`${part}_s`]) })),
    seconds,
    timeParts.map((part, index) => (index < 2 ? part : `${part}-parallel traffic`)),
  );
}

export function showPlan(page: Block, answer: Answer<Step>): void {
  const { results } = answer;
  const [best] = results;
  const hasJobs = best.alone_s !== undefined;
  const placeOf = (step: Step) => (results.length > 1 ? `${results.indexOf(step) + 1}. ` : "");
  const nameOf = (step: Step) => (hasJobs ? step.job : placeOf(step) + layoutOf(step));
  headline(
    page,
    `A step of ${best.job} on ${counted(best.gpus, "GPU")} of ${answer.topology.name} takes ` +
      `${seconds(best.step_s)} with ${layoutOf(best)}${hasJobs ? `, beside ${counted(results.length - 1, "other job")}` : ""}.`,
  );
  say(
    page,
    `That is ${number(best.tokens_per_s)} tokens a second, at ${percent(best.mfu)} of the GPUs' peak (MFU)` +
      `${best.days === null ? "" : `, and ${number(best.days, 3)} days in all`}. ` +
      "Traffic counts only where no computation hides it; the bubble is the wait for other stages of the pipeline.",
  );
  if (best.unmeasured) say(page, `No measurement backs the times for ${best.unmeasured}.`);
  stepChart(page, results, nameOf);
  barChart(
    page,
    "Memory of the fullest GPU",
    results.map((step) => ({ name: nameOf(step), values: memoryParts.map((part) => step[`${part}_bytes`]) })),
    size,
    memoryParts.map((part) => (part === "optimizer" ? "optimiser" : part)),
  );
  table(page, results, [
    [hasJobs ? "job" : "layout", nameOf],
    ["step", (step) => seconds(step.step_s)],
    ["tokens/s", (step) => number(step.tokens_per_s)],
    ["MFU", (step) => percent(step.mfu)],
    ["micro-batch", (step) => String(step.micro_batch)],
    ["virtual stages", (step) => String(step.virtual_stages)],
    ["recompute", (step) => step.recompute],
    ["sharding", (step) => step.sharding],
  ]);
}
