// The pieces that every section is made of. Text goes in only as text.
import { select, type Selection } from "d3-selection";

export type Block = Selection<HTMLElement, unknown, null, undefined>;
export type Layer = Selection<SVGGElement, unknown, null, undefined>;

export const add = (parent: Block, tag: string, className?: string): Block =>
  parent.append<HTMLElement>(tag).attr("class", className ?? null);

export const say = (parent: Block, text: string): Block => add(parent, "p").text(text);

/** Commands and the like come between backticks. */
export function write(parent: Block, text: string): void {
  text.split("`").forEach((part, index) => add(parent, index % 2 === 0 ? "span" : "code").text(part));
}

export function section(parent: Block, title: string): Block {
  const block = add(parent, "section");
  add(block, "h2").text(title);
  return block;
}

export const button = (parent: Block, text: string, action: () => void): Block =>
  add(parent, "button").text(text).on("click", action);

/** Appends an SVG element. Coordinates are rounded, which keeps saved pictures small. */
export function draw(parent: Layer, tag: string, attributes: Record<string, string | number> = {}): Layer {
  const element = parent.append<SVGGElement>(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.attr(name, typeof value === "number" ? Math.round(value * 100) / 100 : value);
  }
  return element;
}

export const label = (parent: Layer, text: string, x: number, y: number, className: string): Layer =>
  draw(parent, "text", { x, y, class: className }).text(text);

/** Shows a few lines by the pointer while it is over the element. */
export function onHover(element: Layer, lines: (event: PointerEvent) => string[]): void {
  const tip = select("#tip");
  element
    .on("pointermove", (event: PointerEvent) => {
      const text = lines(event).join("\n");
      const onLeft = event.clientX > innerWidth / 2;
      tip
        .text(text)
        .attr("hidden", text ? null : "")
        .style("top", `${event.clientY + 14}px`)
        .style("left", onLeft ? "auto" : `${event.clientX + 14}px`)
        .style("right", onLeft ? `${innerWidth - event.clientX}px` : "auto");
    })
    .on("pointerleave click.tip", () => tip.attr("hidden", ""));
}

export type Column<Row> = [heading: string, cell: (row: Row) => string];

/** Folded away until it is asked for. */
export function table<Row>(parent: Block, rows: Row[], columns: Column<Row>[]): void {
  const details = add(parent, "details");
  add(details, "summary").text("The figures");
  openTable(details, rows, columns);
}

export function openTable<Row>(parent: Block, rows: Row[], columns: Column<Row>[]): void {
  const body = add(add(parent, "div", "sheet"), "table");
  const head = add(body, "tr");
  for (const [heading] of columns) add(head, "th").text(heading);
  for (const row of rows) {
    const line = add(body, "tr");
    for (const [, cell] of columns) add(line, "td").text(cell(row));
  }
}
