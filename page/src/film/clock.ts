// Simulated time, and the controls that move it.
import { bisectLeft, bisectRight } from "d3-array";
import { add, button, type Block } from "../dom";
import { time } from "../words";

const sliderSteps = 10_000;

export class Clock {
  now = 0;
  /** Where steps end, in order, after a first stop at 0. */
  private stops = [0];
  private playing?: number;
  private readonly playButton: Block;
  private readonly slider: Block;
  private readonly readout: Block;

  constructor(
    parent: Block,
    private readonly onTick: (now: number) => void,
  ) {
    const controls = add(parent, "div", "controls");
    this.playButton = button(controls, "Play", () => this.toggle()).style("width", "68px");
    button(controls, "Back", () => this.step(-1));
    button(controls, "Step", () => this.step(1));
    this.slider = add(controls, "input")
      .attr("type", "range")
      .attr("max", sliderSteps)
      .attr("aria-label", "Time")
      .on("input", () => this.seek((this.end * Number(this.slider.property("value"))) / sliderSteps));
    this.readout = add(controls, "output");

    const actions: Record<string, (() => void) | undefined> = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.end),
    };
    addEventListener("keydown", (event) => {
      const action = actions[event.key];
      const { top, bottom } = parent.node()!.getBoundingClientRect();
      const isTaken = (event.target as Element).matches(
        event.key === " " ? "button, summary, label input, select" : "select",
      );
      if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey || top > innerHeight || bottom < 0)
        return;
      event.preventDefault();
      action();
    });
  }

  get end(): number {
    return this.stops[this.stops.length - 1];
  }

  setStops(ends: number[]): void {
    this.stops = [...new Set([0, ...ends])].sort((a, b) => a - b);
  }

  seek(now: number): void {
    this.pause();
    this.moveTo(now);
  }

  private step(direction: 1 | -1): void {
    const index = direction > 0 ? bisectRight(this.stops, this.now) : bisectLeft(this.stops, this.now) - 1;
    this.seek(this.stops[index] ?? this.now);
  }

  private moveTo(now: number): void {
    this.now = Math.min(now, this.end);
    this.slider.property("value", (sliderSteps * this.now) / this.end);
    this.readout.text(`${time(this.now)} of ${time(this.end)}`);
    this.onTick(this.now);
  }

  private pause(): void {
    if (this.playing !== undefined) cancelAnimationFrame(this.playing);
    this.playing = undefined;
    this.playButton.text("Play");
  }

  /** A step takes about a second and a half, unless the whole would then take over a minute. */
  private toggle(): void {
    if (this.playing !== undefined) return this.pause();
    const from = this.now < this.end ? this.now : 0;
    const milliseconds = Math.min(60_000, 1500 * this.stops.length);
    const began = performance.now();
    const advance = () => {
      this.moveTo(from + (this.end * (performance.now() - began)) / milliseconds);
      if (this.now < this.end) this.playing = requestAnimationFrame(advance);
      else this.pause();
    };
    this.playButton.text("Pause");
    advance();
  }
}
