// One or two algorithms, on one clock.
import type { Film } from "../data";
import { add, say, section, type Block } from "../dom";
import type { Atlas } from "../topology/atlas";
import { algorithmName, size } from "../words";
import { Clock } from "./clock";
import { mostRanksInAColumn, Screen } from "./screen";

const zooms = [1, 10, 100];

function chooser(parent: Block, title: string, names: string[], first: number, choose: (index: number) => void): void {
  const menu = add(parent, "select").attr("aria-label", title);
  for (const name of names) add(menu, "option").text(name);
  menu.property("selectedIndex", first).on("change", () => choose(Number(menu.property("selectedIndex"))));
}

export function showFilms(page: Block, films: Film[], atlas: Atlas): void {
  const isAlone = films.length === 1;
  const [{ algorithm, bytes }] = films;
  const title = isAlone ? `Watch ${algorithmName(algorithm)}` : "Two algorithms on one clock";
  const block = section(page, algorithm === "traffic" ? title : `${title}, at ${size(bytes)}`);
  say(block, "Space plays and pauses, the arrow keys step, and a click on a timeline goes to that time.");
  const screens: Screen[] = [];
  let [zoom, framed] = [1, ""];

  // Zoomed in, the timelines turn a page whenever the clock leaves them.
  const clock: Clock = new Clock(block, (now) => {
    const span = clock.end / zoom;
    const start = span * Math.min(zoom - 1, Math.floor(now / span));
    if (framed !== `${start} ${span}`) {
      for (const timeline of screens.flatMap((screen) => screen.timelines)) timeline.frame(start, start + span);
    }
    framed = `${start} ${span}`;
    for (const screen of screens) screen.show(now);
  });
  chooser(
    block.select(".controls"),
    "Zoom",
    zooms.map((factor) => `Timelines × ${factor}`),
    0,
    (index) => {
      zoom = zooms[index];
      clock.seek(clock.now);
    },
  );

  const stages = add(block, "div", isAlone || atlas.rankCount > mostRanksInAColumn ? undefined : "pair");
  const below = add(block, "div", isAlone ? undefined : "pair");
  for (const side of isAlone ? [0] : [0, 1]) {
    const column = add(stages, "div", "film");
    if (!isAlone)
      chooser(
        column,
        "Algorithm",
        films.map((film) => film.algorithm),
        side,
        (index) => load(films[index]),
      );
    const places = { stage: add(column, "div"), timelines: add(below, "div", "film") };
    const load = (film: Film) => {
      for (const place of Object.values(places)) place.selectChildren().remove();
      screens[side] = new Screen(places, film, atlas, isAlone, (time) => clock.seek(time));
      clock.setStops(screens.flatMap((screen) => [...screen.film.steps.map((step) => step.end), screen.film.end]));
      framed = "";
      clock.seek(clock.now);
    };
    load(films[side]);
  }
}
