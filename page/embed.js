// Bundles the page, and writes it as C++ to the file named: the text before its data, and the text after.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles, metafile } = await build({
  entryPoints: ["src/main.ts"],
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".css": "text" },
  metafile: true,
  write: false,
});

// The libraries' licences ask that their notices go with every copy.
const libraries = new Set(Object.keys(metafile.inputs).flatMap((path) => /^node_modules\/[^/]+/.exec(path) ?? []));
const notices = new Set([...libraries].map((folder) => readFileSync(`${folder}/LICENSE`, "utf8")));
const script = `/* This page includes parts of D3.\n\n${[...notices].join("\n")}*/\n${outputFiles[0].text}`;

const [head, middle, end] = readFileSync("src/page.html", "utf8").split(/@DATA@|@SCRIPT@/);
writeFileSync(
  process.argv[2],
  `// Made from page/src by page/embed.js.
#include "sim/report/page/page.h"

const std::string_view collsim::page_head = R"collsim(${head})collsim";
const std::string_view collsim::page_tail = R"collsim(${middle}${script}${end})collsim";
`,
);
