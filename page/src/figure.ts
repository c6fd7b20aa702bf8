// A picture with a title, and a button that saves it.
import { select, type Selection } from "d3-selection";
import { add, button, type Block, type Layer } from "./dom";
import figureStyle from "./figure.css";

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
