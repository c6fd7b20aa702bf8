// The picture of a topology, with its links coloured by their use.
import { max, min, rollup, sort, sum } from "d3-array";
import { Legend, swatch, type Key } from "../charts/frame";
import { draw, label, onHover, type Block, type Layer } from "../dom";
import { Figure } from "../figure";
import { useColour } from "../palette";
import { clipped, counted, percent, rate } from "../words";
import { isFaulty, type Atlas, type Item } from "./atlas";
import { latticeOf } from "./lattice";
import { layOut, layOutLattice, type Layout, type Spot } from "./layout";
import { Wiring, type Wire } from "./wires";

export interface ViewOptions {
  title: string;
  width: number;
  /** Past this, it is drawn tighter. */
  mostWidth: number;
  /** Draws the inside of this node, and nothing else. */
  node?: Item;
  /** Starts with this node open. */
  opened?: Item;
  /** For each way. */
  use?: number[];
  /** Draws all the links alike, as a backdrop, with these keys. */
  backdropKeys?: Key[];
}

const mostRanksInOpenNodes = 16;
const mostFaultsMarked = 40;

export class TopologyView {
  wiring!: Wiring;
  /** Above the links and below the devices. It is made anew at each redraw. */
  overlay!: Layer;
  onRedraw?: () => void;

  private readonly figure: Figure;
  private readonly open = new Set<Item>();
  private readonly busy = new Set<Item>();
  private readonly meshed = new Set<Item>();
  /** For each group, the use of the busiest link inside it, and whether one has a fault. */
  private readonly inner = new Map<Item, { use: number; hasFault: boolean }>();
  private readonly sides?: number[];
  private showsIdle = false;

  constructor(
    parent: Block,
    private readonly atlas: Atlas,
    private readonly options: ViewOptions,
  ) {
    this.figure = new Figure(parent, options.title);
    for (const bundle of atlas.bundles) {
      const { a, b, index } = bundle;
      const use = this.useOf([2 * index, 2 * index + 1]);
      if (!options.use || use > 0 || isFaulty(bundle)) this.busy.add(a).add(b);
      if (a.kind === "rank" && b.kind === "rank") this.meshed.add(a).add(b);
      const aroundB = b.lineage;
      for (const group of a.lineage.filter((item) => aroundB.includes(item))) {
        const known = this.inner.get(group) ?? { use: 0, hasFault: false };
        this.inner.set(group, { use: Math.max(known.use, use), hasFault: known.hasFault || isFaulty(bundle) });
      }
    }
    this.sides = latticeOf(atlas);
    const nodes = atlas.items.filter((item) => item.kind === "node" && item.children.length > 0);
    const opened = nodes.length === 1 || atlas.rankCount <= mostRanksInOpenNodes ? nodes : [];
    for (const node of opened) this.open.add(node);
    for (const item of (options.node ?? options.opened)?.lineage ?? []) this.open.add(item);
    this.redraw();
  }

  get folds(): boolean {
    return !this.sides && this.atlas.roots.some((root) => root.children.length > 0);
  }

  get hasIdleDevices(): boolean {
    return this.atlas.items.some(
      (item) => item.parent?.kind === "node" && item.kind !== "rank" && !this.busy.has(item),
    );
  }

  showIdleDevices(shows: boolean): void {
    this.showsIdle = shows;
    this.redraw();
  }

  closeAll(): void {
    this.open.clear();
    this.redraw();
  }

  private useOf(ways: number[]): number {
    return max(ways, (way) => this.options.use?.[way]) ?? 0;
  }

  /** Opening a group closes the others of its tier, so that the picture stays narrow. */
  private toggle(item: Item): void {
    if (!this.open.delete(item)) {
      for (const other of item.kind === "group" ? this.open : []) {
        if (other.tier === item.tier && !item.lineage.includes(other)) this.open.delete(other);
      }
      this.open.add(item);
    }
    this.redraw();
  }

  private keys(): Key[] {
    const { use, backdropKeys, node } = this.options;
    if (node) return [];
    const uses = [0, 1, 2, 3, 4, 5].map((fifth) =>
      swatch(fifth === 0 ? "idle" : `${20 * fifth - 20}–${20 * fifth}%`, useColour(fifth / 5)),
    );
    const mark = (name: string, sign: string): Key => ({
      name,
      sample: (layer) => label(layer, sign, 0, 0, "middle alarm"),
    });
    return [
      ...(backdropKeys ?? (use ? uses : [])),
      ...(this.atlas.bundles.some((bundle) => bundle.cut > 0) ? [mark("cut", "×")] : []),
      ...(this.atlas.bundles.some((bundle) => bundle.health < 1) ? [mark("degraded", "▼")] : []),
    ];
  }

  private arrange(isTight: boolean): Layout {
    const { node, width } = this.options;
    const scene = {
      isOpen: (item: Item) => this.open.has(item),
      isShown: (device: Item) => this.showsIdle || device.kind === "rank" || this.busy.has(device),
      isInMesh: (rank: Item) => this.meshed.has(rank),
      isTight,
    };
    if (this.sides) return layOutLattice([...this.atlas.ranks.values()], this.sides, scene, width - 60);
    return layOut(node ? [node] : this.atlas.roots, scene, width - 60);
  }

  private redraw(): void {
    const roomy = this.arrange(false);
    const layout = roomy.width + 60 > this.options.mostWidth ? this.arrange(true) : roomy;
    this.wiring = new Wiring(this.atlas, layout.spots);
    const overhang = Math.max(0, max(this.wiring.wires, (wire) => -wire.point(0.5)[1]) ?? 0);
    const margins = this.options.node ? 0 : 60;
    const [left, top] = [layout.margin.length > 0 ? 52 : margins / 2, 16 + Math.ceil(overhang)];
    const legend = new Legend(this.keys(), layout.width + 60);
    const sheet = this.figure.begin(layout.width + margins, top + layout.height + 14 + legend.height);
    legend.draw(sheet, 0, top + layout.height + 14);
    const layer = draw(sheet, "g", { transform: `translate(${left},${top})` });
    for (const { text, y } of layout.margin) label(layer, text, -left, y, "left muted");

    for (const spot of layout.spots) if (spot.isBox) this.drawSpot(layer, spot);
    // The more wires run between two tiers, the thinner they are.
    const tiersOf = ({ a, b }: Wire) => sort([a.item.tier, b.item.tier]).join();
    const crowds = rollup(this.wiring.wires, (alike) => alike.length, tiersOf);
    for (const wire of sort(this.wiring.wires, (one) => this.useOf(one.ways.flat()))) {
      const isFlatLattice = this.sides?.length === 2;
      this.drawWire(layer, wire, isFlatLattice ? 2.4 : Math.max(0.6, Math.min(2.4, 170 / crowds.get(tiersOf(wire))!)));
    }
    this.overlay = draw(layer, "g");
    for (const spot of layout.spots) if (!spot.isBox) this.drawSpot(layer, spot);
    for (const wire of this.wiring.wires.filter((one) => one.bundles.some(isFaulty)).slice(0, mostFaultsMarked)) {
      label(layer, wire.bundles.some((bundle) => bundle.cut > 0) ? "×" : "▼", ...wire.point(0.5), "middle alarm");
    }
    this.onRedraw?.();
  }

  private drawWire(layer: Layer, wire: Wire, thickness: number): void {
    const use = this.options.backdropKeys ? 0 : this.useOf(wire.ways.flat());
    const total = (field: "cables" | "cut" | "capacity") => sum(wire.bundles, (bundle) => bundle[field]);
    const path = draw(layer, "path", {
      class: total("cut") === total("cables") ? "wire cut" : "wire",
      d: wire.path,
      stroke: this.options.use ? useColour(use) : "var(--u2)",
      "stroke-width": thickness * (1 + 0.5 * use),
    });
    onHover(path, () => {
      const health = min(wire.bundles, (bundle) => bundle.health)!;
      const [{ kind }] = wire.bundles;
      const busiest = wire.bundles.length > 1 ? "busiest " : "";
      return [
        `${wire.a.item.title} – ${wire.b.item.title}`,
        `${counted(total("cables"), kind === "plain" ? "link" : `${kind} link`)}, ${rate(total("capacity"))} each way`,
        ...(total("cut") > 0 ? [`${total("cut")} cut`] : []),
        ...(health < 1 ? [`degraded to ${percent(health)}`] : []),
        ...(this.options.use ? [wire.b, wire.a] : []).map(
          (end, side) => `${busiest}to ${end.item.title}: full ${percent(this.useOf(wire.ways[side]))} of the time`,
        ),
      ];
    });
  }

  private drawSpot(layer: Layer, { item, x, y, width, height, text, isBox }: Spot): void {
    const isRank = item.kind === "rank";
    const isFolded = !isBox && (item.kind === "group" || item.kind === "node");
    const inner = isFolded ? this.inner.get(item) : undefined;
    const [left, top] = [x - width / 2, y - height / 2];
    if (isFolded) draw(layer, "rect", { class: "device", x: left + 3, y: top + 3, width, height, rx: 4 });
    const shape = draw(layer, "rect", {
      class: `${isBox ? "box" : isRank ? "rank" : "device"}${item.isCut ? " cut" : ""}`,
      x: left,
      y: top,
      width,
      height,
      rx: isRank ? width / 2 : 4,
    });
    if (isBox) label(layer, clipped(text, width / 7), left + 8, top + height - 12, "left muted");
    else label(layer, text, x, y, "middle small");
    if (inner?.hasFault) label(layer, "!", left + width, top, "middle alarm");

    const opens = item.children.length > 0 && !this.options.node;
    if (opens) {
      shape
        .classed("opens", true)
        .attr("tabindex", 0)
        .attr("role", "button")
        .attr("aria-label", item.title)
        .on("click", () => this.toggle(item))
        .on("keydown", (event: KeyboardEvent) => event.key === "Enter" && this.toggle(item));
    }
    onHover(shape, () => [
      item.title + (isRank ? `, rank ${item.firstDevice}` : "") + (item.isCut ? ", cut" : ""),
      ...(isFolded ? [item.ranks > 0 ? counted(item.ranks, "rank") : counted(item.devices, "device")] : []),
      ...(inner && this.options.use ? [`busiest link inside: full ${percent(inner.use)} of the time`] : []),
      ...(inner?.hasFault ? ["a link inside is cut or degraded"] : []),
      ...(opens
        ? [isBox ? "Click to close." : "Click to open."]
        : isFolded
          ? ["Its detail is left out for room."]
          : []),
    ]);
  }
}
