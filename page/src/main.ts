// Draws the page from the data that is written into it. It simulates nothing.
import { select } from "d3-selection";
import { showCheck } from "./answers/check";
import { showComparison, showReplay, showRun, showSynthesis } from "./answers/collectives";
import { showExplanation } from "./answers/explain";
import { showFailures } from "./answers/faults";
import { showPlan } from "./answers/plan";
import { designOf, showSweep, type Swept } from "./answers/sweep";
import type { PageData } from "./data";
import { add, button, say, type Block } from "./dom";
import figureStyle from "./figure.css";
import { showFilms } from "./film/section";
import { showJob } from "./job";
import pageStyle from "./page.css";
import { Atlas } from "./topology/atlas";
import { showTopology, usageOf } from "./topology/section";
import { counted, sentence } from "./words";

/** Each takes its own command's JSON. */
const answers: Record<string, (page: Block, answer: never, data: PageData) => void> = {
  run: showRun,
  compare: showComparison,
  explain: showExplanation,
  replay: showReplay,
  synthesize: showSynthesis,
  faults: showFailures,
  check: showCheck,
  plan: showPlan,
};

function showHeader(body: Block, commandLine: string): void {
  const { classList } = document.documentElement;
  classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  select(document.head)
    .append("style")
    .text(pageStyle + figureStyle);
  const header = add(body, "header");
  add(header, "code").text(commandLine);
  button(header, "Light or dark", () => classList.toggle("dark"));
  add(body, "div").attr("id", "tip").attr("hidden", "");
}

function showPage(page: Block, data: PageData): void {
  const { answer, counts } = data;
  (answer.designs === undefined ? answers[data.command] : showSweep)(page, answer as never, data);
  document.title = page.select("h1").text();
  // A sweep puts its notes beside its table.
  if (answer.designs === undefined) for (const note of answer.notes ?? []) say(page, note);
  if (answer.results.length < counts.results) {
    say(
      page,
      `This page has room for ${answer.results.length.toLocaleString("en-US")} of ` +
        `${counted(counts.results, "result")}; --format csv gives all.`,
    );
  }
  if (!data.atlas) return;
  const atlas = new Atlas(data.atlas);
  const ofDesign = data.leader && answer.designs !== 1 ? ` of ${designOf(data.leader as Swept)}` : "";
  const isStep = data.command === "plan";
  if (data.job?.tasks.length) showJob(page, data.job, `The timeline${ofDesign}`, isStep);
  showTopology(page, atlas, `The topology${ofDesign}`, usageOf(data));
  if (data.too_wide) say(page, "Too many transfers are under way at once to record this run, or to colour its links.");
  const films = data.films.filter((film) => film.transfers.length > 0 && film.end > 0);
  if (films.length > 0) showFilms(page, films, atlas);
}

const data = JSON.parse(select("#data").text()) as PageData;
data.answer.notes = data.answer.notes?.map(sentence);
showHeader(select(document.body), data.command_line);
showPage(add(select(document.body), "main"), data);
