// The pages, in a browser.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { collsim, figure, finish, folder, savedSvg, scrubTo, withPage } from "./browser";
import { verifiedSteps } from "./reference";

const oneSwitch = "fat-tree --set leaves=1 --set ranks_per_leaf=8";

const cells = async (page: Page) =>
  (await page.locator(".cell").evaluateAll((all) => all.map((cell) => cell.getAttribute("aria-label")!)))
    .filter((text) => !text.includes("spare"))
    .sort();
const text = (page: Page, selector: string) => page.locator(selector).first().innerText();
const captions = (page: Page) => page.locator(".caption").allInnerTexts();
const reachPlayer = (page: Page) => page.getByRole("slider").focus();

for (const [collective, algorithm] of [
  ["all-reduce", "ring"],
  ["all-reduce", "rabenseifner"],
  ["all-reduce", "recursive-doubling"],
  ["all-reduce", "direct"],
  ["all-gather", "bruck"],
  ["reduce-scatter", "ring"],
  ["broadcast", "binomial-tree"],
  ["all-to-all", "pairwise"],
]) {
  await test(`each step of ${collective} by ${algorithm} leaves the buffers of the verified schedule`, async () => {
    const steps = verifiedSteps(oneSwitch, collective, algorithm);
    await withPage(`run ${oneSwitch} --collective ${collective} --algorithm ${algorithm} --size 8M`, async (page) => {
      await reachPlayer(page);
      for (const [step, expected] of steps.entries()) {
        assert.deepEqual(await cells(page), expected, `after step ${step}`);
        assert.match(
          (await captions(page))[0],
          step === 0 ? /^At the start/ : RegExp(`^Step ${step} of ${steps.length - 1}:`),
        );
        await page.keyboard.press("ArrowRight");
      }
      await page.getByRole("button", { name: "Back" }).click();
      assert.deepEqual(await cells(page), steps.at(-2));
    });
  });
}

for (const words of [
  `run ${oneSwitch} --algorithm recursive-doubling --late 3=100us`,
  "run ascend-910b-cut --library ideal --algorithm synthesized",
  "run dgx-h100 --library ideal --algorithm nvls",
  "run dgx-h100 --algorithm tree",
  "run dgx1-v100 --algorithm ring",
  "run ascend-910b",
]) {
  await test(`${words} goes from each rank's own data to the sum of all`, () =>
    withPage(`${words} --size 1M`, async (page) => {
      const before = await cells(page);
      assert.ok(before.length >= 8);
      for (const cell of before) assert.match(cell, /^rank (\d), slot (\d+): slot \2 of rank \1$/);
      await scrubTo(page, 1);
      for (const cell of await cells(page)) assert.match(cell, /slot (\d+): slot \1 of ranks 0( \+ [1-7]){7}$/);
      assert.equal(await page.locator(".final").count(), before.length);
    }));
}

await test("a chunk goes round a cut link, through another rank", async () => {
  const path = join(folder, "one.csv");
  writeFileSync(path, "id,src,dst,bytes,after\na,0,1,1000000,\n");
  await withPage(
    "replay full-mesh --set ranks=3 --cut 0:1",
    async (page) => {
      const picture = figure(page, "Chunks under way");
      const centreOf = async (selector: string, place: number) => {
        const { x, y, width, height } = (await picture.locator(selector).nth(place).boundingBox())!;
        return [x + width / 2, y + height / 2];
      };
      // The two legs take equally long, so each is half done at these times.
      for (const [share, from, to] of [
        [0.25, 0, 2],
        [0.75, 2, 1],
      ]) {
        await scrubTo(page, share);
        const [chunk, a, b] = [await centreOf(".chunk", 0), await centreOf(".rank", from), await centreOf(".rank", to)];
        assert.ok(Math.hypot(chunk[0] - (a[0] + b[0]) / 2, chunk[1] - (a[1] + b[1]) / 2) < 2);
      }
      assert.equal(await picture.locator(".wire.cut").count(), 1);
    },
    path,
  );
});

await test("two algorithms run on one clock, which plays and pauses", () =>
  withPage(`compare ${oneSwitch} --algorithm ring,rabenseifner --size 8K`, async (page) => {
    // Latency rules, so Rabenseifner's 6 steps are over while the ring is half way through its 14.
    await scrubTo(page, 0.53);
    const [left, right] = await captions(page);
    assert.match(left, /^Finished/);
    assert.match(right, /^Step 8 of 14: 8 transfers of 1 KiB are copied: each rank sends to the next/);
    await page.keyboard.press("Home");
    await page.keyboard.press("Space");
    await page.locator(".caption", { hasText: /^Step/ }).first().waitFor();
    await page.getByRole("button", { name: "Pause" }).click();
    const paused = await text(page, "output");
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    assert.equal(await text(page, "output"), paused);
  }));

await test("a comparison says where the winner changes, as its table does", async () => {
  const words = "compare ascend-910b-cut --library ideal --algorithm ring,multi-ring,one-shot";
  const crossings = collsim(words).stdout.match(/^.* overtakes .*$/gm);
  await withPage(words, async (page) =>
    assert.equal((await text(page, "p")).replace(/\s/g, " "), crossings?.join(" ")),
  );
});

await test("a group opens on a click, and a link shows its figures", () =>
  withPage("run fat-tree --set leaves=4 --algorithm ring --size 1M --degrade leaf0:spine0=0.5", async (page) => {
    const picture = figure(page, "Use of the links");
    assert.equal(await picture.locator(".rank").count(), 0);
    await picture.getByRole("button", { name: "16 to 31" }).click();
    assert.equal(await picture.locator(".rank").count(), 16);
    await picture.locator(".wire").last().dispatchEvent("pointermove");
    assert.match(await text(page, "#tip"), /GB\/s each way[^]*% of the time/);
  }));

await test("a chunk waits at its receiver while it is added", () =>
  // The sum takes ten times as long as the send, so half way through it is still being added.
  withPage(
    "run dgx-h100 --library ideal --collective reduce --algorithm binomial-tree --ranks 0,1 --size 1G --set reduce_rate=45GB/s",
    async (page) => {
      await scrubTo(page, 0.5);
      const picture = figure(page, "Chunks under way");
      const [chunk, root] = [
        (await picture.locator(".chunk").boundingBox())!,
        (await picture.locator(".rank").first().boundingBox())!,
      ];
      assert.ok(Math.hypot(chunk.x - root.x, chunk.y - root.y) < 1.5 * root.width);
    },
  ));

await test("a torus is drawn in rows and columns", () =>
  withPage("run torus --set dimensions=6x7 --algorithm ring --size 1M", async (page) => {
    const ranks = figure(page, "Use of the links").locator(".rank");
    const countOf = async (name: string) =>
      new Set(await ranks.evaluateAll((all, key) => all.map((one) => one.getAttribute(key)), name)).size;
    assert.deepEqual([await countOf("x"), await countOf("y")].sort(), [6, 7]);
  }));

await test("the pictures of 16,384 ranks fit the page", () =>
  withPage("run dgx-h100 --set nodes=2048 --library ideal --algorithm hierarchical --size 1G", async (page) => {
    const scrolls = await page
      .locator(".wide")
      .evaluateAll((all) => all.map((one) => one.scrollWidth > one.clientWidth));
    assert.ok(!scrolls.includes(true));
    await scrubTo(page, 0.1);
    assert.match((await captions(page))[0], /114,688 transfers/); // Each rank sends to the 7 others of its node.
    assert.ok((await figure(page, "Inside node0").locator(".chunk").count()) > 0);
    // No chunk leaves its node yet, so these are the ones on the closed groups.
    assert.ok((await figure(page, "Chunks under way").locator(".chunk").count()) > 0);
  }));

await test("a step's timeline names its tasks, and zooms in on a click", () =>
  withPage("plan dgx-h100 llama-3.1-8b --set tp=4 --set pp=2 --set global_batch=4", async (page) => {
    const picture = figure(page, "Computations and calls");
    const start = { position: { x: 3, y: 36 } };
    await picture.locator(".pane").hover(start);
    assert.match(await text(page, "#tip"), /^stage 0\nforward, micro-batch 0/);
    const whole = await picture.locator("svg").textContent();
    await picture.locator(".pane").click(start);
    assert.notEqual(await picture.locator("svg").textContent(), whole);
    await page.getByRole("button", { name: "Zoom out" }).click();
    assert.equal(await picture.locator("svg").textContent(), whole);
  }));

await test("a chart is saved as SVG that stands alone, in the colours of the theme", () =>
  withPage("run ring", async (page) => {
    const light = await savedSvg(page, "Bus bandwidth");
    assert.match(light, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
    assert.doesNotMatch(light, /var\(|NaN/);
    await page.getByText("Light or dark").click();
    assert.notEqual(await savedSvg(page, "Bus bandwidth"), light);
  }));

await test("chunks that keep pace on one link can both be seen", () =>
  withPage("replay examples/two-leaves.yaml examples/traffic.csv", async (page) => {
    await scrubTo(page, 0.4);
    const [first, second] = await page.locator(".chunk").all();
    assert.notDeepEqual(await first.boundingBox(), await second.boundingBox());
  }));

await test("designs that differ by a few percent stand well apart", () =>
  withPage("run dgx-h100 --set nodes=2 --size 1G --vary nics=4,8 --prices examples/prices.yaml", async (page) => {
    const dots = figure(page, "Cost against speed").locator("circle:not([cx='0'])");
    const [first, second] = await Promise.all((await dots.all()).map((dot) => dot.getAttribute("cx")));
    assert.ok(Math.abs(Number(first) - Number(second)) > 300);
  }));

await test("prices with no currency are just a cost", async () => {
  const path = join(folder, "prices.yaml");
  writeFileSync(path, "gpu: 1\nnic: 1\n");
  await withPage(
    "run dgx-h100 --set nodes=2 --size 1M --vary nics=4,8",
    async (page) =>
      assert.equal(await figure(page, "Cost against speed").getByText("cost", { exact: true }).count(), 1),
    `--prices=${path}`,
  );
});

await test("the page of two offers has what a payer asks for, in the open", () =>
  withPage(
    "plan dgx-h100,dgx-b200 llama-3.1-8b --set tp=2 --set pp=2 --prices examples/prices.yaml --target days=9000",
    async (page) => {
      assert.match(
        await text(page, "h1"),
        /cheapest with days at most 9000 is dgx-h100: .* days on 8 GPUs, for 250K USD/,
      );
      assert.match(await page.locator("table:visible").innerText(), /tokens\/s.*days.*\ndgx-h100.*\ndgx-b200.*450,000/);
      assert.match(await text(page, "main"), /No measurement backs the times for GPUs other than[^.]*: dgx-b200\./);
    },
  ));

await test("a plan says if no measurement backs its GPUs", () =>
  withPage("plan dgx-b200 resnet-50", async (page) => assert.match(await text(page, "main"), /No measurement backs/)));

await test("a dearer design does not lead by a tie", () =>
  withPage(
    "plan dgx-h100 resnet-50 --set nodes=2 --vary nic_speed=800Gb/s,400Gb/s --prices examples/prices.yaml",
    async (page) => assert.match(await text(page, "h1"), /is nic_speed=400Gb\/s/),
  ));

await test("names from a file stay text", async () => {
  const name = `</script><b>R&D</b><!-- "lab"`;
  const path = join(folder, "names.json");
  const links = [0, 1].map((rank) => ({ between: [rank, "<i>top</i>"], bandwidth: "1GB/s", latency: "1us" }));
  writeFileSync(path, JSON.stringify({ name, ranks: 2, switches: ["<i>top</i>"], links }));
  await withPage(
    "explain",
    async (page) => {
      assert.ok((await text(page, "h1")).includes(name));
      assert.ok((await savedSvg(page, "Use of the links")).includes("&lt;i&gt;top"));
      assert.equal(await page.locator("b, i").count(), 0);
    },
    path,
  );
});

for (const [words, answer, title] of [
  // 14 steps of 1 us + 1 MiB / (50 GB/s).
  ["run ring --algorithm ring --size 1M,8M", /8\sMiB on 8 ranks of ring takes 307\.6\sµs with ring/, "Time"],
  ["run ring --collective barrier", /^The barrier on 8 ranks/, "Time"],
  [
    "run fat-tree --set leaves=128 --set ranks_per_leaf=128 --algorithm ring --size 1G",
    /16,384 ranks/,
    "Use of the links",
  ],
  ["compare ascend-910b-cut --size 1K,1M", /is fastest/, "Bus bandwidth"],
  ["explain dgx-h100 --set nodes=2 --size 1M", /16 ranks of dgx-h100/, "Where the time goes"],
  ["replay examples/two-leaves.yaml examples/traffic.csv", /^The traffic/, "What each link carries"],
  ["replay dgx-h100 examples/simai-workload.txt --set nodes=4", /trace of/, "Computations and calls"],
  ["synthesize dgx1-v100 --size 1M", /^The best schedule/, "Chunks under way"],
  ["faults ring --size 1M", /worst single failure/, "Time after one failure"],
  ["plan dgx-h100 mixtral-8x7b --set nodes=8 --set tp=2 --set pp=4 --set ep=4", /DP\s8 \(EP\s4\)/, "Memory"],
  ["check dgx-h100 examples/simulated-all-reduce.log", /^The log is/, "Chunks under way"],
  ["plan dgx-h100 llama-3.1-8b --set tp=2 --set pp=2", /TP\s2 × PP\s2 × DP\s2/, "Where the step's time goes"],
  [
    "plan dgx-h100 llama-3.1-8b --set tp=2 --set pp=2 --vary nodes=1,2 --prices examples/prices.yaml",
    /fastest is nodes=2/,
    "Cost against speed",
  ],
  ["run ring --vary ranks=4,8 --size 1K,1M", /fastest is ranks=\d/, "Bus bandwidth"],
  ["run ring --vary ranks=4,8 --size 1M --algorithm ring", /fastest is ranks=4/, "Use of the links"],
] as const) {
  await test(words, () =>
    withPage(words, async (page) => {
      assert.match(await text(page, "h1"), answer);
      assert.ok((await figure(page, title).locator("path, rect").count()) > 0);
      assert.doesNotMatch(await text(page, "main"), /NaN|undefined|∞/);
    }),
  );
}

await finish();
