// The tree of devices and groups, and the links between them.
import { sum } from "d3-array";
import type { AtlasRecord, ItemRecord } from "../data";

export class Item {
  readonly name: string;
  readonly lastName: string;
  readonly kind: string;
  readonly tier: number;
  readonly devices: number;
  readonly ranks: number;
  /** A rank's number is that of its device. */
  readonly firstDevice: number;
  readonly isCut: boolean;
  readonly children: Item[] = [];
  parent?: Item;

  constructor(
    readonly index: number,
    record: ItemRecord,
  ) {
    [this.name, this.lastName, this.kind, this.tier, this.devices, this.ranks, , this.firstDevice, this.isCut] = record;
  }

  get title(): string {
    return this.lastName ? `${this.name} to ${this.lastName}` : this.name;
  }

  /** Itself, then the groups around it. */
  get lineage(): Item[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }
}

export interface Bundle {
  index: number;
  a: Item;
  b: Item;
  kind: string;
  cables: number;
  cut: number;
  capacity: number;
  health: number;
}

export const isFaulty = (bundle: Bundle): boolean => bundle.cut > 0 || bundle.health < 1;

export class Atlas {
  readonly items: Item[];
  readonly roots: Item[];
  readonly bundles: Bundle[];
  /** By number. Those in groups that don't open are missing. */
  readonly ranks: Map<number, Item>;

  constructor(record: AtlasRecord) {
    this.items = record.items.map((item, index) => new Item(index, item));
    for (const item of this.items) {
      const parent = record.items[item.index][6];
      if (parent === null) continue;
      item.parent = this.items[parent];
      item.parent.children.push(item);
    }
    const inOrder = (a: Item, b: Item) => a.firstDevice - b.firstDevice;
    for (const item of this.items) item.children.sort(inOrder);
    this.roots = this.items.filter((item) => !item.parent).sort(inOrder);
    this.ranks = new Map(this.items.filter((item) => item.kind === "rank").map((item) => [item.firstDevice, item]));
    this.bundles = record.bundles.map(([a, b, kind, cables, cut, capacity, health], index) => ({
      index,
      a: this.items[a],
      b: this.items[b],
      kind,
      cables,
      cut,
      capacity,
      health,
    }));
  }

  get rankCount(): number {
    return sum(this.roots, (root) => root.ranks);
  }

  /** The rank itself or, if its detail is left out, the outermost group around it. */
  holderOf(rank: number): Item | undefined {
    return (
      this.ranks.get(rank) ??
      this.roots.find((root) => root.firstDevice <= rank && rank < root.firstDevice + root.ranks)
    );
  }

  /** Where a way starts, and where it ends. */
  ends(way: number): [Item, Item] {
    const { a, b } = this.bundles[way >> 1];
    return way % 2 === 0 ? [a, b] : [b, a];
  }
}
