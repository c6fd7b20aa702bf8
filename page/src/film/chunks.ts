// The chunks under way, on the links that they cross.
import { symbol, symbolCircle, symbolDiamond } from "d3-shape";
import type { Key } from "../charts/frame";
import type { Film } from "../data";
import { draw, type Block, type Layer } from "../dom";
import { seriesColour } from "../palette";
import type { Atlas, Item } from "../topology/atlas";
import type { Spot } from "../topology/layout";
import { TopologyView, type ViewOptions } from "../topology/view";
import type { Hop, Wire } from "../topology/wires";
import type { Transfer } from "./transfers";

const mostChunks = 1200;
/** More than this are drawn smaller. */
const mostAtFullSize = 100;
const mostInAPile = 4;
const shapeOf = (adds: boolean) => symbol(adds ? symbolDiamond : symbolCircle, 130).digits(1)() ?? "";
const [copyShape, addShape] = [shapeOf(false), shapeOf(true)];

const keyOf = (name: string, d: string): Key => ({
  name,
  sample: (layer) => draw(layer, "path", { d, fill: "var(--muted)" }),
});
const [copyKey, addKey] = [keyOf("to be copied", copyShape), keyOf("to be added", addShape)];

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

interface Chunk {
  x: number;
  y: number;
  adds: boolean;
  fill: string;
}

function drawChunks(layer: Layer, chunks: Chunk[]): void {
  const distinct = new Map(
    chunks.map((one) => [`${Math.round(one.x)} ${Math.round(one.y)} ${one.adds} ${one.fill}`, one]),
  );
  const scale = distinct.size > mostAtFullSize ? 0.65 : 1;
  const stride = Math.ceil(distinct.size / mostChunks);
  const piles = new Map<string, number>();
  for (const { x, y, adds, fill } of [...distinct.values()].filter((_, index) => index % stride === 0)) {
    // Chunks that share a link keep pace, and the last would hide the rest.
    const place = `${Math.round(x)},${Math.round(y)}`;
    const below = piles.get(place) ?? 0;
    piles.set(place, below + 1);
    draw(layer, "path", {
      class: "chunk",
      d: adds ? addShape : copyShape,
      transform: `translate(${place}) scale(${scale}) translate(0,${-6 * (below % mostInAPile)})`,
      fill,
    });
  }
}

export class ChunkView {
  private readonly view: TopologyView;
  private readonly stages = new Map<number, Hop[][]>();
  private now = 0;

  constructor(
    parent: Block,
    private readonly atlas: Atlas,
    private readonly film: Film,
    private readonly transfers: Transfer[],
    private readonly colourOf: (rank: number) => string,
    options: ViewOptions,
  ) {
    const backdropKeys = transfers.some((transfer) => transfer.adds) ? [addKey, copyKey] : [copyKey];
    this.view = new TopologyView(parent, atlas, { ...options, use: film.load.use, backdropKeys });
    this.view.onRedraw = () => {
      this.stages.clear();
      this.show(this.now);
    };
  }

  show(now: number): void {
    this.now = now;
    const { overlay } = this.view;
    overlay.selectChildren().remove();
    const lit = new Set<Wire>();
    const chunks = this.transfers.flatMap((transfer) => {
      if (transfer.start > now || transfer.end <= now) return [];
      const fill = transfer.isBackground ? seriesColour(7) : this.colourOf(transfer.from);
      return this.placesOf(transfer, lit).map(([x, y]) => ({ x, y, fill, adds: transfer.adds }));
    });
    draw(overlay, "path", {
      class: "wire",
      d: [...lit].map((wire) => wire.path).join(""),
      stroke: "var(--muted)",
      "stroke-width": lit.size > 100 ? 0.6 : 1.8,
    }).style("pointer-events", "none");
    drawChunks(overlay, chunks);
  }

  /** Where it is now: at several places if its route forks. Adds the wires of its leg to `lit`. */
  private placesOf({ legs, from, to }: Transfer, lit: Set<Wire>): [number, number][] {
    const { now, film } = this;
    const index = legs.findLastIndex(([start]) => start <= now);
    const [start, , end, route] = legs[index];
    if (film.routes[route].length === 0) {
      const hasLeft = legs.slice(0, index).some((leg) => film.routes[leg[3]].length > 0);
      return this.placeAtRim(this.atlas.holderOf(hasLeft ? to : from));
    }
    const stages = this.stagesFor(route);
    if (stages.length === 0) return this.placeAtRim(this.atlas.ends(film.routes[route][0])[0]);
    const progress = (stages.length * (now - start)) / (end - start);
    for (const { wire } of stages.flat()) lit.add(wire);
    return (stages[Math.floor(progress)] ?? []).map(({ wire, isForward }) => {
      // A chunk at either end of its route stays clear of the device, where it can be seen.
      const clear = Math.min(0.3, 22 / Math.max(1, Math.hypot(wire.a.x - wire.b.x, wire.a.y - wire.b.y)));
      const share = clear + (1 - 2 * clear) * (progress % 1);
      return wire.point(isForward ? share : 1 - share);
    });
  }

  /** For a chunk that a rank adds or copies, or that moves inside a closed group. None if it is out of the picture. */
  private placeAtRim(item?: Item): [number, number][] {
    const spot = item && this.view.wiring.spotOf(item);
    if (!spot) return [];
    const [right, up] = spot.item.kind === "rank" ? [0.55, 0.3] : [0.3, 0.7];
    return [[spot.x + right * spot.width, spot.y - up * spot.height]];
  }

  private stagesFor(route: number): Hop[][] {
    const stages =
      this.stages.get(route) ?? stagesOf(this.film.routes[route].flatMap((way) => this.view.wiring.hopOf(way) ?? []));
    this.stages.set(route, stages);
    return stages;
  }
}
