// Tells a grid or a torus by its links.
import { sort } from "d3-array";
import type { Atlas } from "./atlas";

type Pair = [low: number, high: number];

/** By the number of dimensions. Beyond these, the picture would be too fine to read. */
const mostRanks = [0, 0, 1024, 128];
const shortestSide = 3;

/** The sides of a lattice of `count` points whose first dimension counts fastest, if all the pairs are neighbours. */
function sidesOf(count: number, pairs: Pair[]): number[] | undefined {
  const areNeighbours = (side: number) => (pair: Pair) => [1, side - 1].includes(pair[1] - pair[0]);
  if (pairs.every(areNeighbours(count))) return [count];
  const steps = new Set(pairs.map(([low, high]) => high - low).filter((step) => step > 1 && count % step === 0));
  for (const side of sort(steps)) {
    const lineOf = (point: number) => Math.floor(point / side);
    const along = pairs.filter(([low, high]) => lineOf(low) === lineOf(high));
    const across = pairs.filter(([low, high]) => lineOf(low) !== lineOf(high));
    if (!along.every(areNeighbours(side)) || across.some(([low, high]) => (high - low) % side !== 0)) continue;
    const rest = sidesOf(
      count / side,
      across.map(([low, high]) => [lineOf(low), lineOf(high)]),
    );
    if (rest) return [side, ...rest];
  }
  return undefined;
}

/** Its two or three sides, if it is a lattice of bare ranks that is small enough to draw whole. */
export function latticeOf({ items, bundles }: Atlas): number[] | undefined {
  const devices = items.filter((item) => item.children.length === 0);
  if (items.some((item) => item.kind === "node") || devices.some((item) => item.kind !== "rank")) return undefined;
  const pairs = bundles.map(({ a, b }) => sort([a.firstDevice, b.firstDevice]) as Pair);
  const sides = sidesOf(devices.length, pairs);
  return sides && devices.length <= mostRanks[sides.length] && Math.max(...sides) >= shortestSide ? sides : undefined;
}
