// The section that shows the topology, and says what its colours mean.
import type { PageData } from "../data";
import { add, button, say, section, type Block } from "../dom";
import { algorithmName, size, time } from "../words";
import type { Atlas } from "./atlas";
import { TopologyView } from "./view";

interface Usage {
  /** For each way. */
  use: number[];
  when: string;
}

export function usageOf({ command, job, load }: PageData): Usage | undefined {
  if (job) return { use: job.use, when: "over the time above" };
  if (!load) return undefined;
  const what = `${algorithmName(load.algorithm)} runs${load.algorithm === "traffic" ? "" : ` on ${size(load.bytes)}`}`;
  const where = { check: ", as it is expected to", faults: " with no failure" }[command] ?? "";
  const limit = load.whole ? "" : `; the run is long, so only what ended in its first ${time(load.end)} is counted`;
  return { use: load.use, when: `while ${what}${where}${limit}` };
}

export function showTopology(page: Block, atlas: Atlas, title: string, usage?: Usage): void {
  const block = section(page, title);
  const text = say(block, "");
  const view = new TopologyView(block, atlas, {
    title: usage ? "Use of the links" : "Links",
    width: 900,
    mostWidth: 1200,
    use: usage?.use,
  });
  const { folds } = view;
  const colours =
    usage && `A link's colour is the share of the time that it is full, in its busier direction, ${usage.when}. `;
  text.text(
    `${colours ?? ""}Point at anything for its figures.${folds ? " A node or a group opens and folds on a click." : ""}`,
  );
  if (folds) button(block, "Fold all", () => view.closeAll());
  if (!view.hasIdleDevices) return;
  const choice = add(block, "label");
  const box = add(choice, "input").attr("type", "checkbox").style("margin-left", "16px");
  box.on("change", () => view.showIdleDevices(box.property("checked") as boolean));
  add(choice, "span").text(" Show the nodes' idle devices");
}
