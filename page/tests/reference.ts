// What buffers should hold, worked out from a schedule file that the verifier has passed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { collsim, folder } from "./browser";

interface ListedTransfer {
  step: number;
  from: number;
  to: number;
  slots: string;
  into?: string;
  action?: string;
}

interface ScheduleFile {
  ranks: number;
  parts: { slots: number; channels: { ranks: number[] }[]; transfers: ListedTransfer[] }[];
}

interface Sum {
  slot: number;
  ranks: number[];
}

/** As the page words a cell. */
export function cellText(rank: number, place: string, sum?: Sum): string {
  const ranks = [...(sum?.ranks ?? [])].sort((a, b) => a - b);
  return `rank ${rank}, ${place}: ${sum ? `slot ${sum.slot} of rank${ranks.length > 1 ? "s" : ""} ${ranks.join(" + ")}` : "empty"}`;
}

/** Such as "scratch 0-2,5". */
function placesIn(text: string): string[] {
  const [, buffer, list] = /^([a-z]*) ?(.*)$/.exec(text)!;
  return list.split(",").flatMap((run) => {
    const [first, last = first] = run.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, item) => `${buffer || "output"} ${first + item}`);
  });
}

/** The output buffers at the start and after each step. */
export function verifiedSteps(topology: string, collective: string, algorithm: string): string[][] {
  const path = join(folder, "schedule.json");
  collsim(`export ${topology} --collective ${collective} --algorithm ${algorithm} --output`, path);
  assert.equal(collsim(`verify ${topology} --schedule`, path).status, 0);
  const { ranks: count, parts } = JSON.parse(readFileSync(path, "utf8")) as ScheduleFile;
  const [{ slots, channels, transfers }] = parts;
  const [{ ranks }] = channels;

  const buffers = ranks.map((rank, member) => {
    const own = new Map<string, Sum>();
    for (let slot = 0; slot < slots; slot++) {
      if (collective === "all-gather" && Math.floor((slot * count) / slots) !== member) continue;
      if (collective === "broadcast" && member !== 0) continue;
      for (const buffer of ["input", "output"]) own.set(`${buffer} ${slot}`, { slot, ranks: [rank] });
    }
    return own;
  });
  const snapshot = () =>
    buffers
      .flatMap((own, member) =>
        Array.from({ length: slots }, (_, slot) => cellText(ranks[member], `slot ${slot}`, own.get(`output ${slot}`))),
      )
      .sort();

  const snapshots = [snapshot()];
  for (const step of new Set(transfers.map((transfer) => transfer.step))) {
    const arrivals = transfers
      .filter((transfer) => transfer.step === step)
      .flatMap((transfer) => {
        const sources = placesIn(transfer.slots);
        const targets = placesIn(transfer.into ?? transfer.slots.replace(/^[a-z]+ /, ""));
        return sources.map((source, item) => ({
          ...transfer,
          target: targets[item],
          sum: buffers[transfer.from].get(source)!,
        }));
      });
    for (const { to, target, sum, action } of arrivals) {
      const held = action === "reduce" ? buffers[to].get(target)!.ranks : [];
      buffers[to].set(target, { slot: sum.slot, ranks: [...held, ...sum.ranks] });
    }
    snapshots.push(snapshot());
  }
  return snapshots;
}
