// The chunks under way, on the links that they cross.
import { max } from "d3-array";
import { symbol, symbolCircle, symbolDiamond } from "d3-shape";
import type { Key } from "../charts/frame";
import type { Film } from "../data";
import { draw, type Block } from "../dom";
import { seriesColour } from "../palette";
import type { Atlas } from "../topology/atlas";
import type { Spot } from "../topology/layout";
import { TopologyView } from "../topology/view";
import type { Hop, Wire } from "../topology/wires";
import type { Transfer } from "./transfers";

const mostChunks = 800;
const mostInAPile = 4;
const shapeOf = (adds: boolean) => symbol(adds ? symbolDiamond : symbolCircle, 130).digits(1)() ?? "";
const [copyShape, addShape] = [shapeOf(false), shapeOf(true)];

const keys: Key[] = [
  { name: "to be added", sample: (layer) => draw(layer, "path", { d: addShape, fill: "var(--muted)" }) },
  { name: "to be copied", sample: (layer) => draw(layer, "path", { d: copyShape, fill: "var(--muted)" }) },
];

/** A route's hops, by how far they are from its start. It may fork, as a multicast or a spray does. */
function stagesOf(hops: Hop[]): Hop[][] {
  const from = ({ wire, isForward }: Hop): Spot => (isForward ? wire.a : wire.b);
  const to = ({ wire, isForward }: Hop): Spot => (isForward ? wire.b : wire.a);
  const ends = new Set(hops.map(to));
  let reached = new Set(hops.map(from).filter((spot) => spot.item.kind === "rank" || !ends.has(spot)));
  const stages: Hop[][] = [];
  for (let left = hops; left.length > 0; left = left.filter((hop) => !stages[stages.length - 1].includes(hop))) {
    const next = left.filter((hop) => reached.has(from(hop)));
    stages.push(next.length > 0 ? next : [left[0]]);
    reached = new Set(stages[stages.length - 1].map(to));
  }
  return stages;
}

export class ChunkView {
  private readonly view: TopologyView;
  private readonly stages = new Map<number, Hop[][]>();
  private now = 0;

  constructor(
    parent: Block,
    atlas: Atlas,
    private readonly film: Film,
    private readonly transfers: Transfer[],
    private readonly colourOf: (rank: number) => string,
  ) {
    const title = "Chunks under way, coloured by sender";
    this.view = new TopologyView(parent, atlas, { title, width: 540, use: film.load.use, backdropKeys: keys });
    this.view.onRedraw = () => {
      this.stages.clear();
      this.show(this.now);
    };
  }

  show(now: number): void {
    this.now = now;
    const { overlay } = this.view;
    overlay.selectChildren().remove();
    const trails = draw(overlay, "g");
    const lit = new Set<Wire>();
    const drawn = new Set<string>();
    const piles = new Map<string, number>();
    for (const transfer of this.transfers) {
      if (transfer.start > now || transfer.end <= now || drawn.size >= mostChunks) continue;
      const leg = transfer.legs.find(([start, , end]) => start <= now && now < end);
      if (!leg) continue;
      const [start, , end, route] = leg;
      const stages = this.stagesFor(route);
      const progress = (stages.length * (now - start)) / (end - start);
      const fill = transfer.isBackground ? seriesColour(7) : this.colourOf(transfer.from);
      for (const { wire } of stages.flat()) lit.add(wire);
      for (const { wire, isForward } of stages[Math.floor(progress)] ?? []) {
        // A chunk at either end of its route stays clear of the device, where it can be seen.
        const clear = Math.min(0.3, 22 / max([1, Math.hypot(wire.a.x - wire.b.x, wire.a.y - wire.b.y)])!);
        const share = clear + (1 - 2 * clear) * (progress % 1);
        const transform = `translate(${wire
          .point(isForward ? share : 1 - share)
          .map(Math.round)
          .join()})`;
        if (drawn.has(transform + fill)) continue;
        drawn.add(transform + fill);
        // Chunks that share a link keep pace, and the last would hide the rest.
        const below = piles.get(transform) ?? 0;
        piles.set(transform, below + 1);
        draw(overlay, "path", {
          class: "chunk",
          d: transfer.adds ? addShape : copyShape,
          transform: `${transform} translate(0,${-6 * (below % mostInAPile)})`,
          fill,
        });
      }
    }
    const d = [...lit].map((wire) => wire.path).join("");
    draw(trails, "path", {
      class: "wire",
      d,
      stroke: "var(--muted)",
      "stroke-width": lit.size > 100 ? 0.7 : 1.8,
    }).style("pointer-events", "none");
  }

  private stagesFor(route: number): Hop[][] {
    const stages =
      this.stages.get(route) ?? stagesOf(this.film.routes[route].flatMap((way) => this.view.wiring.hopOf(way) ?? []));
    this.stages.set(route, stages);
    return stages;
  }
}
