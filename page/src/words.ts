// Figures as people read them.

export const number = (value: number, digits = 4): string =>
  value.toLocaleString("en-US", { maximumSignificantDigits: digits });

export const compact = (value: number): string =>
  Math.abs(value) < 1e-3 && value !== 0
    ? value.toExponential(1)
    : value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });

function scaled(value: number, base: number, units: string[], digits: number): string {
  let unit = 0;
  for (; value >= base && unit < units.length - 1; unit++) value /= base;
  return `${number(value, digits)}\u00a0${units[unit]}`;
}

export const preciseSize = (bytes: number, digits: number): string =>
  scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"], digits);
export const size = (bytes: number): string => preciseSize(bytes, 4);
export const preciseTime = (us: number, digits: number): string =>
  us === 0 ? "0" : scaled(us * 1000, 1000, ["ns", "µs", "ms", "s"], digits);
export const time = (us: number): string => preciseTime(us, 4);
export const rate = (GBps: number): string => `${number(GBps)} GB/s`;

/** Never 0% or 100% for what is only nearly so. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1 - 1e-9) return ">99.9%";
  return `${number(100 * share, share < 0.99 ? 2 : 3)}%`;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

/** A note that is also a warning comes with no capital and no full stop. */
export const sentence = (text: string): string =>
  text.endsWith(".") ? text : `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** A rank with no name goes by its number, which alone says little. */
export const deviceName = (name: string): string => (/^\d+$/.test(name) ? `rank ${name}` : name);

export const algorithmName = (name: string): string =>
  name === "traffic" ? "the traffic" : name === "synthesized" ? "the synthesized schedule" : name;

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;
