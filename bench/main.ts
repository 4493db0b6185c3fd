import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { heading, numeric, paragraph, table } from "../src/render/document.ts";
import { toMarkdown } from "../src/render/markdown.ts";
import { EXECUTABLE } from "../tests/support/box.ts";
import { auditCases } from "./audit.ts";
import { checkCases, treeCases } from "./check.ts";
import { commandCases } from "./commands.ts";
import { compareCases } from "./compare.ts";
import { growthCases } from "./growth.ts";
import { hookCases } from "./hooks.ts";
import type { Row } from "./measure.ts";
import { modCases } from "./mod.ts";
import { realCases } from "./real.ts";
import { hugeCases, reportCases, teamCases } from "./report.ts";
import { statuslineCases } from "./statusline.ts";
import { writingCases } from "./writing.ts";

// npm run bench [-- [--executable] GROUP… /FOLDER…]. Each run draws a new seed, unless TEST_SEED gives one.

const GROUPS: Record<string, (seed: number) => AsyncGenerator<Row>> = {
  hooks: hookCases,
  writing: writingCases,
  check: checkCases,
  mod: modCases,
  statusline: statuslineCases,
  commands: commandCases,
  report: reportCases,
  audit: auditCases,
  teams: teamCases,
  growth: growthCases,
  huge: hugeCases,
  compare: compareCases,
};

const seed = Number(process.env.TEST_SEED) || Date.now() % 1_000_000;
const named = process.argv.slice(2);
for (const folder of named.filter((word) => word.startsWith("/")))
  GROUPS[folder] = () => (existsSync(`${folder}/.git`) ? treeCases(folder) : realCases(folder));
const unknown = named.find((word) => !(word in GROUPS));
if (unknown) throw new Error(`${unknown} is no group, and no absolute path of a folder of sessions or a git checkout.`);
// `huge` writes 10 GB, so it runs only by name.
const wanted = named.length > 0 ? named : Object.keys(GROUPS).filter((group) => group !== "huge");
console.log(
  toMarkdown([
    paragraph(
      `${EXECUTABLE ? "The executable" : "The Node package"}, Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}, seed ${seed}`,
    ),
  ]),
);

for (const [name, cases] of Object.entries(GROUPS).filter(([group]) => wanted.includes(group))) {
  const rows: string[][] = [];
  for await (const { label, against, wall, cpu, ms, megabytes } of cases(seed)) {
    rows.push([label, against, wall.toFixed(2), cpu.toFixed(2), ms.toFixed(0), megabytes.toFixed(0)]);
  }
  console.log(
    `\n${toMarkdown([heading(name), table([{ title: "Case" }, { title: "Against" }, ...["Wall", "CPU", "ms", "MB"].map(numeric)], rows)])}`,
  );
}
