// The pieces that every section is made of. Text goes in only as text.
import { select, type Selection } from "d3-selection";
import figureStyle from "./figure.css";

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

/** A file of its own, with a title and a margin, in the colours of the moment. */
function standalone(svg: SVGSVGElement, title: string): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const [width, height] = [svg.viewBox.baseVal.width + 24, svg.viewBox.baseVal.height + 48];
  const picture = select(copy)
    .attr("style", null)
    .attr("width", width)
    .attr("height", height)
    .attr("viewBox", `0 0 ${width} ${height}`);
  picture.select("g").attr("transform", "translate(12,40)");
  picture.append("text").attr("class", "title").attr("x", 12).attr("y", 26).text(title);
  picture.insert("rect", ":first-child").attr("width", "100%").attr("height", "100%").attr("fill", "var(--paper)");
  const theme = getComputedStyle(document.documentElement);
  // Colours are looked up in attributes and the style sheet, and never in a label.
  const resolved = (text: string) => text.replace(/var\((--\w+)\)/g, (_, name: string) => theme.getPropertyValue(name));
  for (const element of copy.querySelectorAll("*")) {
    for (const attribute of element.attributes) attribute.value = resolved(attribute.value);
  }
  picture.insert("style", ":first-child").text(resolved(figureStyle));
  return new XMLSerializer().serializeToString(copy);
}

/** A titled picture that can be saved. */
export class Figure {
  private readonly svg: Selection<SVGSVGElement, unknown, null, undefined>;

  constructor(parent: Block, title: string, scrolls = false) {
    const figure = add(parent, "figure");
    const caption = add(figure, "figcaption");
    add(caption, "span").text(title);
    button(caption, "Save as SVG", () => this.save(title));
    this.svg = add(figure, "div", scrolls ? "sheet" : "wide")
      .append("svg")
      .attr("aria-label", title);
  }

  /** Empties it, and gives the layer to draw on. */
  begin(width: number, height: number): Layer {
    this.svg.attr("viewBox", `0 0 ${Math.ceil(width)} ${Math.ceil(height)}`);
    // Past these, its text would be too large or too small; a wide picture scrolls instead.
    this.svg.style("max-width", `${1.25 * width}px`).style("min-width", `${0.7 * width}px`);
    this.svg.selectChildren().remove();
    return this.svg.append("g");
  }

  private save(title: string): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([standalone(this.svg.node()!, title)], { type: "image/svg+xml" }));
    link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.svg`;
    link.click();
    URL.revokeObjectURL(link.href);
  }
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
