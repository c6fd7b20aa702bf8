// Each rank's buffer, and whose contributions its slots hold.
import { groups, range } from "d3-array";
import type { Contents, Write } from "../data";
import { draw, label, onHover, say, type Block, type Layer } from "../dom";
import { Figure } from "../figure";
import { inkOn, seriesColour } from "../palette";

interface Cell {
  /** In order of time. */
  writes: Write[];
  goal?: Write;
  layer: Layer;
  width: number;
  shown?: Write | null;
}

const [width, left, top] = [540, 64, 36];

export class BufferView {
  private readonly cells: Cell[][];
  private readonly rowHeight: number;
  /** Then a cell has a place for each rank. Otherwise it has room to name the one that it holds. */
  private readonly hasSums: boolean;

  constructor(
    parent: Block,
    private readonly contents: Contents,
  ) {
    const { ranks, columns, writes, goal, slots } = contents;
    this.rowHeight = Math.max(15, Math.min(36, Math.floor(300 / ranks.length)));
    this.hasSums = [...writes, ...goal].some((write) => this.rowsIn(write).length > 1);
    const layer = new Figure(parent, "Buffers").begin(width, top + ranks.length * this.rowHeight + 4);
    const places = this.drawHeadings(layer);
    this.cells = ranks.map((rank, row) => {
      const y = top + row * this.rowHeight;
      draw(layer, "circle", { cx: 6, cy: y + this.rowHeight / 2 - 2, r: 5, fill: seriesColour(row) });
      label(layer, `rank ${rank}`, 15, y + this.rowHeight / 2 - 2, "left small");
      return places.map(({ x, room }, column) => {
        const cell: Cell = { writes: [], width: room, layer: draw(layer, "g", { class: "cell" }) };
        cell.layer.attr("transform", `translate(${x.toFixed(1)},${y})`);
        onHover(cell.layer, () => [this.describe(cell, row, column)]);
        return cell;
      });
    });
    for (const write of writes) this.cells[write[1]][write[2]].writes.push(write);
    for (const write of goal) this.cells[write[1]][write[2]].goal = write;

    const shown = columns.filter((column) => !column.scratch).length;
    say(
      parent,
      (this.hasSums
        ? "A slot has a stripe for each rank whose data is in its sum, the first rank on the left."
        : "A slot names the rank whose data it holds, and after a colon the slot that it came from, if that is another.") +
        ` A final result is outlined.${shown < slots ? ` These are ${shown} of ${slots.toLocaleString("en-US")} slots.` : ""}`,
    );
  }

  show(now: number): void {
    this.cells.forEach((cells, row) =>
      cells.forEach((cell, column) => {
        const write = cell.writes.findLast(([time]) => time <= now) ?? null;
        if (write === cell.shown) return;
        cell.shown = write;
        cell.layer.attr("aria-label", this.describe(cell, row, column));
        this.drawCell(cell, this.contents.columns[column].slot);
      }),
    );
  }

  private rowsIn(write: Write): number[] {
    return range(this.contents.ranks.length).filter((row) => ((write[4] >>> row) & 1) === 1);
  }

  private describe({ shown }: Cell, row: number, column: number): string {
    const { ranks, columns } = this.contents;
    const { scratch, slot } = columns[column];
    const owners = shown ? this.rowsIn(shown).map((one) => ranks[one]) : [];
    return (
      `rank ${ranks[row]}, ${scratch ? "spare " : ""}slot ${slot}: ` +
      (shown ? `slot ${shown[3]} of rank${owners.length > 1 ? "s" : ""} ${owners.join(" + ")}` : "empty")
    );
  }

  /** A block of columns for each channel's chunk, and one for its spare slots. Gives each column's place. */
  private drawHeadings(layer: Layer): { x: number; room: number }[] {
    const { columns } = this.contents;
    const blocks = groups(columns, ({ channel, chunk, scratch }) => `${channel} ${chunk} ${scratch}`);
    const gap = Math.min(8, 60 / blocks.length);
    const pitch = Math.min(120, (width - left - gap * blocks.length) / columns.length);
    const has = (field: "channel" | "chunk") => columns.some((column) => column[field] !== columns[0][field]);
    label(layer, "slot", 15, top - 10, "left small muted");
    let x = left - gap;
    return blocks.flatMap(([, block]) => {
      x += gap;
      const [{ channel, chunk, scratch }] = block;
      const heading = scratch
        ? "spare"
        : [has("channel") ? `channel ${channel}` : "", has("chunk") ? `chunk ${chunk}` : ""].join(" ").trim();
      if (5.6 * heading.length < pitch * block.length + gap) label(layer, heading, x, 9, "left small muted");
      return block.map(({ slot }) => {
        const room = pitch - (pitch > 24 ? 4 : 2);
        label(layer, String(slot), x + room / 2, top - 10, "middle small muted");
        x += pitch;
        return { x: x - pitch, room };
      });
    });
  }

  private drawCell({ layer, shown, goal, width: room }: Cell, ownSlot: number): void {
    const height = this.rowHeight - 4;
    const { ranks } = this.contents;
    layer.selectChildren().remove();
    draw(layer, "rect", { class: "blank", width: room, height });
    if (!shown) return;
    const stripe = this.hasSums ? room / ranks.length : room;
    for (const row of this.rowsIn(shown)) {
      draw(layer, "rect", { x: this.hasSums ? row * stripe : 0, width: stripe, height, fill: seriesColour(row) });
      const text = `${ranks[row]}${shown[3] === ownSlot ? "" : `:${shown[3]}`}`;
      if (this.hasSums || 6.5 * text.length > room) continue;
      label(layer, text, room / 2, height / 2, "middle label").style("fill", inkOn(row));
    }
    if (goal && goal[3] === shown[3] && goal[4] === shown[4]) {
      draw(layer, "rect", { class: "frame final", width: room, height });
    }
  }
}
