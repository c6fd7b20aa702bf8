// Saves the pictures of the docs from real pages: npm --prefix page run pictures
import { writeFileSync } from "node:fs";
import { finish, savedSvg, scrubTo, withPage } from "./browser";

const oneSwitch = "fat-tree --set leaves=1 --set ranks_per_leaf=16";
const smallTree = "fat-tree --set leaves=4 --set ranks_per_leaf=4";

/** `share` is of the run's time, for an animation. */
const pictures: [name: string, title: string, words: string, share?: number][] = [
  ["ring-buffers", "Buffers", "run ring --set ranks=4 --algorithm ring --size 4M", 0.51],
  ["alpha-beta-gamma", "Where the time goes", "explain dgx-a100 --library ideal --algorithm ring --size 64K,1M,8M,1G"],
  ["ring-and-tree", "Time", `compare ${oneSwitch} --algorithm ring,double-binary-tree -b 16K -e 256M`],
  ["rabenseifner", "What each rank sends", "run full-mesh --algorithm rabenseifner --size 8M", 0],
  ["one-channel", "Use of the links", "run dgx1-v100 --library ideal --algorithm ring --size 1G"],
  [
    "contention",
    "Use of the links",
    `run ${smallTree} --set spines=1 --collective all-to-all --algorithm direct --size 64M`,
  ],
  ["rails", "Use of the links", "run dgx-h100 --set nodes=2 --library ideal --algorithm multi-ring --size 1G"],
  ["spread", "Use of the links", `run ${smallTree} --set spines=1 --algorithm ring --size 64M --placement spread`],
  ["cut-link", "Chunks under way", "run ascend-910b-cut --library ideal --algorithm direct --size 1G", 0.04],
  ["step", "Where the step's time goes", "plan dgx-h100 mixtral-8x7b --set nodes=8 --set tp=2 --set pp=4 --set ep=4"],
  [
    "pipeline",
    "Computations and calls",
    "plan dgx-h100 llama-3.1-8b --set nodes=4 --set tp=2 --set pp=4 --set global_batch=32 --set sharding=optimizer",
  ],
  ["compare", "Bus bandwidth", "compare ascend-910b-cut --library ideal --algorithm ring,multi-ring,one-shot"],
];

for (const [name, title, words, share] of pictures) {
  await withPage(words, async (page) => {
    if (share !== undefined) await scrubTo(page, share);
    writeFileSync(`../docs/pictures/${name}.svg`, `${await savedSvg(page, title)}\n`);
  });
}
await finish();
