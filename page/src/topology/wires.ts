// The links between the items on show, and the curves that they follow.
import type { Atlas, Bundle, Item } from "./atlas";
import type { Spot } from "./layout";

export class Wire {
  readonly bundles: Bundle[] = [];
  /** The ways that run from `a` to `b`, and those that run back. */
  readonly ways: [number[], number[]] = [[], []];
  /** How far its control point is from its middle. */
  private readonly bend: [number, number] = [0, 0];

  constructor(
    readonly a: Spot,
    readonly b: Spot,
    spots: Spot[],
  ) {
    const joinsRanks = a.item.kind === "rank" && b.item.kind === "rank";
    if (!joinsRanks && Math.abs(a.y - b.y) >= 1) return;
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    const [dx, dy] = [(b.x - a.x) / length, (b.y - a.y) / length];
    const isInTheWay = ({ x, y, isBox }: Spot) => {
      const along = (x - a.x) * dx + (y - a.y) * dy;
      return !isBox && along > 1 && along < length - 1 && Math.abs((x - a.x) * dy - (y - a.y) * dx) < 1;
    };
    if (!spots.some(isInTheWay)) return;
    // It goes round, above or to the left. In a lattice it must stay between two lines.
    const reach =
      (joinsRanks ? 1.6 * a.width : Math.min(220, 22 + length / 4)) * (dx > 0 || (dx === 0 && dy < 0) ? 1 : -1);
    this.bend = [reach * dy, -reach * dx];
  }

  get path(): string {
    const { a, b } = this;
    const [right, down] = this.bend;
    const at = (x: number, y: number) => `${Math.round(x)},${Math.round(y)}`;
    return `M${at(a.x, a.y)}${right || down ? `Q${at((a.x + b.x) / 2 + right, (a.y + b.y) / 2 + down)} ` : "L"}${at(b.x, b.y)}`;
  }

  /** So far along from `a`. */
  point(share: number): [number, number] {
    const { a, b, bend } = this;
    const bulge = 2 * share * (1 - share);
    return [a.x + (b.x - a.x) * share + bend[0] * bulge, a.y + (b.y - a.y) * share + bend[1] * bulge];
  }
}

export interface Hop {
  wire: Wire;
  isForward: boolean;
}

export class Wiring {
  readonly wires: Wire[] = [];
  private readonly hops = new Map<number, Hop>();
  private readonly spots: Map<Item, Spot>;

  constructor(atlas: Atlas, spots: Spot[]) {
    this.spots = new Map(spots.map((spot) => [spot.item, spot]));
    const byEnds = new Map<number, Wire>();
    for (const bundle of atlas.bundles) {
      const [a, b] = [this.spotOf(bundle.a), this.spotOf(bundle.b)];
      if (!a || !b || a === b) continue;
      const [low, high] = [Math.min(a.item.index, b.item.index), Math.max(a.item.index, b.item.index)];
      const key = low * atlas.items.length + high;
      const wire = byEnds.get(key) ?? new Wire(a, b, spots);
      byEnds.set(key, wire);
      wire.bundles.push(bundle);
      for (const side of [0, 1]) {
        const isForward = (wire.a === a) === (side === 0);
        wire.ways[isForward ? 0 : 1].push(2 * bundle.index + side);
        this.hops.set(2 * bundle.index + side, { wire, isForward });
      }
    }
    this.wires = [...byEnds.values()];
  }

  /** Its own, or that of the closed group around it. None if it is left out. */
  spotOf(item: Item): Spot | undefined {
    const spot = this.spots.get(item) ?? (item.parent && this.spotOf(item.parent));
    return spot?.isBox ? undefined : spot;
  }

  /** None for a way inside a closed group. */
  hopOf(way: number): Hop | undefined {
    return this.hops.get(way);
  }
}
