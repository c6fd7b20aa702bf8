import type { Load } from "../data";
import { add, button, say, section, type Block } from "../dom";
import { size, time } from "../words";
import type { Atlas } from "./atlas";
import { TopologyView } from "./view";

export function showTopology(page: Block, atlas: Atlas, load?: Load): void {
  const block = section(page, "The topology");
  const folds = atlas.roots.some((root) => root.children.length > 0);
  const colours =
    load &&
    `A link's colour is the share of the time that it is full, in its busier direction, while ` +
      `${load.algorithm} runs on ${size(load.bytes)}` +
      `${load.whole ? "" : `; the run is long, so only what ended in its first ${time(load.end)} is counted`}. `;
  say(block, `${colours ?? ""}Point at anything for its figures.${folds ? " Click a stack to open it." : ""}`);
  const view = new TopologyView(block, atlas, {
    title: load ? "Use of the links" : "Links",
    width: 900,
    use: load?.use,
  });
  if (folds) button(block, "Fold all", () => view.closeAll());
  if (!view.hasIdleDevices) return;
  const choice = add(block, "label");
  const box = add(choice, "input").attr("type", "checkbox").style("margin-left", "16px");
  box.on("change", () => view.showIdleDevices(box.property("checked") as boolean));
  add(choice, "span").text(" Show the nodes' idle devices");
}
