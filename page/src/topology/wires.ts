// The links between the items on show, and the curves that they follow.
import type { Atlas, Bundle, Item } from "./atlas";
import type { Spot } from "./layout";

export class Wire {
  readonly bundles: Bundle[] = [];
  /** The ways that run from `a` to `b`, and those that run back. */
  readonly ways: [number[], number[]] = [[], []];
  private readonly bend: number;

  constructor(
    readonly a: Spot,
    readonly b: Spot,
    spots: Spot[],
  ) {
    const [left, right] = [Math.min(a.x, b.x), Math.max(a.x, b.x)];
    const isInTheWay = (spot: Spot) => !spot.isBox && Math.abs(spot.y - a.y) < 1 && left < spot.x && spot.x < right;
    this.bend = Math.abs(a.y - b.y) < 1 && spots.some(isInTheWay) ? Math.min(220, 22 + (right - left) / 4) : 0;
  }

  get path(): string {
    const { a, b, bend } = this;
    const at = (x: number, y: number) => `${Math.round(x)},${Math.round(y)}`;
    return `M${at(a.x, a.y)}${bend > 0 ? `Q${at((a.x + b.x) / 2, a.y - bend)} ` : "L"}${at(b.x, b.y)}`;
  }

  /** So far along from `a`. */
  point(share: number): [number, number] {
    const { a, b, bend } = this;
    return [a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share - 2 * bend * share * (1 - share)];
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
