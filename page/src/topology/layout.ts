// Places items as people draw them: switches in tiers, a mesh on a circle, and a node as a box.
import { groups, max, sort, sum } from "d3-array";
import type { Item } from "./atlas";

export interface Spot {
  item: Item;
  /** Of its centre. */
  x: number;
  y: number;
  width: number;
  height: number;
  text: string;
  /** An open node, with other spots inside. */
  isBox: boolean;
}

export interface Layout {
  width: number;
  height: number;
  spots: Spot[];
  /** The names of the tiers. */
  margin: { text: string; y: number }[];
}

export interface Scene {
  /** An open group is replaced by its members, and an open node is a box around them. */
  isOpen: (item: Item) => boolean;
  isShown: (device: Item) => boolean;
  /** Whether it is linked straight to another rank. */
  isInMesh: (rank: Item) => boolean;
  /** To save room, a group shows only its first number, and a lone node is not spread out. */
  isTight: boolean;
}

const rowsOfANode = [["switch"], ["nic", "cpu"], ["pcie-switch"], ["rank"], ["nvswitch"]];
const kindWords: Record<string, string> = { nic: "NIC", cpu: "CPU", "pcie-switch": "PCIe", nvswitch: "NVSwitch" };

/** In a lattice. More are dots, so that the links stand out. */
const mostRanksNumbered = 128;

const stemOf = (name: string) => name.replace(/^.*\//, "").replace(/\d+$/, "");
const numberIn = (name: string) => /\d+$/.exec(name)?.[0] ?? name.slice(0, 12);

/** Short, as the margin or the shape says what it is. */
function textOf(item: Item, isTight: boolean): string {
  if (item.kind === "rank") return String(item.firstDevice);
  if (item.kind in kindWords && item.parent?.kind === "node") {
    return kindWords[item.kind] + (item.kind === "nvswitch" && item.devices > 1 ? ` × ${item.devices}` : "");
  }
  return numberIn(item.name) + (item.lastName ? (isTight ? "…" : `–${numberIn(item.lastName)}`) : "");
}

function single(item: Item, { isTight }: Scene): Layout {
  const text = textOf(item, isTight);
  const width = Math.max(isTight && item.kind !== "rank" ? 19 : 24, (isTight ? 5 : 8) + 6.4 * text.length);
  const height = item.kind === "rank" ? width : 22;
  return {
    width,
    height,
    margin: [],
    spots: [{ item, text, width, height, x: width / 2, y: height / 2, isBox: false }],
  };
}

const moved = (layout: Layout, x: number, y: number): Spot[] =>
  layout.spots.map((spot) => ({ ...spot, x: spot.x + x, y: spot.y + y }));

/** Side by side, with their tops level, spread over at least `least`. */
function row(parts: Layout[], least = 0): Layout {
  const own = sum(parts, (part) => part.width);
  const width = Math.max(least, own + 7 * parts.length);
  const gap = (width - own) / parts.length;
  let x = gap / 2;
  const spots = parts.flatMap((part) => {
    const left = x;
    x += part.width + gap;
    return moved(part, left, 0);
  });
  return { width, height: max(parts, (part) => part.height) ?? 0, spots, margin: [] };
}

function circle(parts: Layout[], leastRadius: number): Layout {
  const [wide, tall] = [max(parts, (part) => part.width)!, max(parts, (part) => part.height)!];
  const radius = Math.max(leastRadius, (Math.hypot(wide, tall) * parts.length) / (2 * Math.PI));
  const spots = parts.flatMap((part, place) => {
    const angle = (2 * Math.PI * (place + 0.5)) / parts.length;
    return moved(
      part,
      radius * (1 + Math.sin(angle)) + (wide - part.width) / 2,
      radius * (1 - Math.cos(angle)) + (tall - part.height) / 2,
    );
  });
  return { width: 2 * radius + wide, height: 2 * radius + tall, spots, margin: [] };
}

interface Tier {
  parts: Layout[];
  name?: string;
  /** Its least radius, if it is drawn as a circle. */
  radius?: number;
}

function stack(tiers: Tier[], least: number, gap: number): Layout {
  const arrange = ({ parts, radius }: Tier, width: number) =>
    row(radius && parts.length > 2 ? [circle(parts, radius)] : parts, width);
  const width = Math.max(least, ...tiers.map((tier) => arrange(tier, 0).width));
  const whole: Layout = { width, height: -gap, spots: [], margin: [] };
  for (const tier of tiers) {
    const placed = arrange(tier, width);
    const top = whole.height + gap;
    whole.spots.push(...moved(placed, 0, top));
    if (tier.name) whole.margin.push({ text: tier.name, y: top + 11 });
    whole.height = top + placed.height;
  }
  return whole;
}

/** Each list is spread evenly among the others, which puts a CPU amid its own NICs. */
function interleaved(lists: Item[][]): Item[] {
  const placed = lists.flatMap((list) => list.map((item, index) => ({ item, share: (index + 0.5) / list.length })));
  return sort(placed, ({ share }) => share).map(({ item }) => item);
}

function box(node: Item, scene: Scene, isAlone: boolean): Layout {
  const shown = node.children.filter(scene.isShown);
  const tiers = rowsOfANode
    .map((kinds) => interleaved(kinds.map((kind) => shown.filter((device) => device.kind === kind))))
    .filter((devices) => devices.length > 0)
    .map((devices) => ({
      parts: devices.map((device) => single(device, scene)),
      radius: devices[0].kind === "rank" && devices.some(scene.isInMesh) ? (isAlone ? 140 : 80) : undefined,
    }));
  const inside = stack(tiers, isAlone ? 440 : 70, isAlone ? 90 : 30);
  const [width, height] = [inside.width + 12, inside.height + 38];
  const frame = { item: node, text: node.name, x: width / 2, y: height / 2, width, height, isBox: true };
  return { width, height, spots: [frame, ...moved(inside, 6, 12)], margin: [] };
}

/** Tiers of as many parts get columns of the same widths, so that the links between them stand upright. */
function inColumns(tiers: Tier[]): Tier[] {
  return tiers.map((tier) => {
    const alike = tiers.filter((other) => other.parts.length === tier.parts.length);
    const parts = tier.parts.map((part, column) => {
      const width = max(alike, (other) => other.parts[column].width)!;
      return { ...part, width, spots: moved(part, (width - part.width) / 2, 0) };
    });
    return { ...tier, parts };
  });
}

function nameOfTier(items: Item[]): string {
  const stem = stemOf(items[0].name);
  if (items[0].tier === 0) return items.some((item) => item.kind === "node") || stem === "node" ? "node" : "rank";
  return /\d$/.test(items[0].name) ? stem.slice(0, 8) : "switch";
}

/** Rows and columns. A third dimension goes back at a slant. */
export function layOutLattice(ranks: Item[], [across, down, deep = 1]: number[], scene: Scene, room: number): Layout {
  const parts = ranks.map((rank) => single(rank, scene));
  const isDotted = ranks.length > mostRanksNumbered;
  const size = isDotted ? 9 : max(parts, (part) => part.width)!;
  const slant = deep > 1 ? size + 6 : 0;
  const pitch = Math.max(size + 16, deep * slant + 8, Math.min(110, room / across, 560 / down));
  const [width, height] = [
    (across - 1) * pitch + (deep - 1) * slant + size,
    (down - 1) * pitch + (deep - 1) * slant * 0.6 + size,
  ];
  const left = Math.max(0, (room - width) / 2);
  const spots = parts.map(({ spots: [spot] }) => {
    const rank = spot.item.firstDevice;
    const [column, line, plane] = [rank % across, Math.floor(rank / across) % down, Math.floor(rank / across / down)];
    const [x, y] = [column * pitch + plane * slant, line * pitch + (deep - 1 - plane) * slant * 0.6];
    return {
      ...spot,
      text: isDotted ? "" : spot.text,
      width: size,
      height: size,
      x: left + x + size / 2,
      y: y + size / 2,
    };
  });
  return { width: width + 2 * left, height, spots, margin: [] };
}

export function layOut(roots: Item[], scene: Scene, leastWidth: number): Layout {
  const unfolded = (item: Item): Item[] =>
    item.kind === "group" && scene.isOpen(item) ? item.children.flatMap(unfolded) : [item];
  const rows = sort(
    groups(roots.flatMap(unfolded), (item) => item.tier),
    ([tier]) => -tier,
  );
  const isMesh = rows.length === 1;
  const tiers = rows.map(([, items]) => ({
    parts: items.map((item) =>
      scene.isOpen(item) ? box(item, scene, items.length === 1 && !scene.isTight) : single(item, scene),
    ),
    name: isMesh ? undefined : nameOfTier(items),
    radius: isMesh ? 150 : undefined,
  }));
  // The wider the tiers, the further apart, or their links would lie flat on each other.
  return stack(inColumns(tiers), leastWidth, Math.max(76, stack(tiers, 0, 0).width / 11));
}
