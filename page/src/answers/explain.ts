// The answer of explain.
import { barChart } from "../charts/bars";
import type { Answer, Result } from "../data";
import { say, section, type Block } from "../dom";
import { deviceName, percent, size, time } from "../words";
import { runSentence, sayCosts } from "./collectives";
import { headline, largest, timingCharts } from "./timings";

interface Explained extends Result {
  alpha_us: number;
  beta_us: number;
  gamma_us: number;
  waiting_us: number;
  bound_reason: string;
  bottleneck: { from: string; to: string; use: number }[];
  upgrades: { text: string; time_us: number; saving: number }[];
}

const leastSaving = 0.005;

export function showExplanation(page: Block, answer: Answer<Explained>): void {
  const result = largest(answer.results);
  const upgrades = result.upgrades.filter((upgrade) => upgrade.saving >= leastSaving);
  const [link] = result.bottleneck;
  headline(page, runSentence(answer, result));
  say(
    page,
    (link
      ? `The link from ${deviceName(link.from)} to ${deviceName(link.to)} is full for ${percent(link.use)} of that. `
      : "") +
      (upgrades.length > 0
        ? `The best change is to ${upgrades[0].text}: it saves ${percent(upgrades[0].saving)}. `
        : "") +
      (result.bound_us > 0 ? `The bound is that ${result.bound_reason}.` : ""),
  );
  sayCosts(page, answer.results);
  timingCharts(page, answer.results);

  const reasons = section(page, "Why that long");
  const splits = answer.results.map(({ bytes, time_us, alpha_us, beta_us, gamma_us, waiting_us }) => ({
    name: size(bytes),
    values: [alpha_us, beta_us, gamma_us, waiting_us].map((us) => us / time_us),
    text: time(time_us),
  }));
  barChart(reasons, "Where the time goes, along the critical path", splits, percent, [
    "latency (α)",
    "bandwidth (β)",
    result.library === "ideal" ? "reduction (γ)" : "copying (γ)",
    "waiting",
  ]);
  if (upgrades.length === 0) return;
  barChart(
    reasons,
    `What would make ${size(result.bytes)} faster`,
    [
      { name: "as it is", values: [result.time_us], isYardstick: true },
      ...upgrades.map(({ text, time_us, saving }) => ({
        name: text,
        values: [time_us],
        text: `${time(time_us)}, saves ${percent(saving)}`,
      })),
    ],
    time,
  );
}
