// A film's transfers, unpacked.
import type { Film, Leg } from "../data";
import { size, time } from "../words";

export interface Transfer {
  from: number;
  to: number;
  bytes: number;
  start: number;
  end: number;
  legs: Leg[];
  adds: boolean;
  inSwitches: boolean;
  isBackground: boolean;
  isCritical: boolean;
}

export const transfersOf = (film: Film): Transfer[] =>
  film.transfers.map(([from, to, bytes, traits, legs]) => {
    const [adds, inSwitches, isBackground, isCritical] = [1, 2, 4, 8].map((bit) => (traits & bit) !== 0);
    const [start, end] = [legs[0][0], legs[legs.length - 1][2]];
    return { from, to, bytes, start, end, legs, adds, inSwitches, isBackground, isCritical };
  });

export function describe({ from, to, bytes, start, end, adds, inSwitches, isBackground }: Transfer): string[] {
  const route = inSwitches
    ? `${adds ? "summed in the switches for" : "multicast from"} rank ${to}`
    : `${adds ? "added" : "copied"} from rank ${from} to rank ${to}`;
  return [`${size(bytes)} ${route}${isBackground ? ", by another job" : ""}`, `${time(start)} to ${time(end)}`];
}
