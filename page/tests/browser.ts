// Makes pages with the program that COLLSIM names, and opens them in the browser that CHROMIUM names.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";

const root = resolve("..");
const program = process.env.COLLSIM ?? join(root, "build/collsim");
export const folder = mkdtempSync(join(tmpdir(), "collsim-pages-"));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

/** Runs it in the top of the checkout. `words` are split at spaces, and `more` are not. */
export function collsim(words: string, ...more: string[]): { status: number | null; stdout: string } {
  const env = { ...process.env, XDG_CACHE_HOME: folder };
  const done = spawnSync(program, [...words.split(" "), ...more], { cwd: root, encoding: "utf8", env });
  if (done.status !== 0 && done.status !== 1) throw new Error(`${words}: ${done.stderr}`);
  return done;
}

/** Throws if the page logs anything, fails, or asks for anything but itself. */
export async function withPage(words: string, use: (page: Page) => Promise<void>, ...more: string[]): Promise<void> {
  const path = join(folder, "page.html");
  collsim(`${words} --format html --output`, path, ...more);
  const page = await browser.newPage({ viewport: { width: 1240, height: 900 } });
  const url = pathToFileURL(path).href;
  const problems: string[] = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("request", (request) => request.url() !== url && problems.push(`asked for ${request.url()}`));
  try {
    await page.goto(url);
    if (problems.length === 0) await use(page);
  } finally {
    await page.close();
  }
  if (problems.length > 0) throw new Error(`${words}: ${problems.join("\n")}`);
}

export const figure = (page: Page, title: string) =>
  page.locator("figure", { has: page.locator("figcaption span", { hasText: title }) });

export async function savedSvg(page: Page, title: string, place = 0): Promise<string> {
  const download = page.waitForEvent("download");
  await figure(page, title).nth(place).getByText("Save as SVG").click();
  return readFileSync(await (await download).path(), "utf8");
}

/** Moves the clock to a share of the whole time. */
export const scrubTo = (page: Page, share: number) => page.getByRole("slider").fill(String(Math.round(10_000 * share)));

export async function finish(): Promise<void> {
  await browser.close();
  rmSync(folder, { recursive: true });
}
