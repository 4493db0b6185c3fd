import { expect, test } from "vitest";
import { BANNABLE } from "../../src/core/checks/no.ts";
import { CHECK_NAMES } from "../../src/core/checks/table.ts";
import { Box, cli } from "../support/box.ts";
import { textOf } from "../support/manual.ts";

// Each row of examples in the manual is typed and tried as a reader would.

const typed = (cell) => cell.trim().replaceAll("<br>", "\n").replaceAll("`", "").replaceAll("\\|", "|");
const examples = ["docs/rule-checks.md", "docs/habits.md"]
  .flatMap((page) => textOf(page).match(/^\| `.*/gm))
  .map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, 4)
      .map(typed),
  );

test("every check, and everything that `no` can ban, has examples", () => {
  const rules = examples.map(([rule]) => `${rule} `);
  const wanted = [...CHECK_NAMES, ...BANNABLE.map((name) => `no ${name}`)];
  expect(wanted.filter((start) => !rules.some((rule) => rule.startsWith(`${start} `)))).toEqual([]);
});

test.each(examples)("%s is broken by its first example, and passed by its second", async (rule, breaks, passes) => {
  const box = new Box({ "proj/breaks.txt": breaks, "proj/passes.txt": passes });
  expect((await box.sh(`${cli().join(" ")} rules add ${rule}`)).stdout).toContain("Saved");
  const kind = /--in (\S+)/.exec(rule)?.[1] ?? "reply";
  const followed = async (file) => (await box.json(["rules", "test", "--in", kind, file])).followed;
  expect([await followed("breaks.txt"), await followed("passes.txt")]).toEqual([false, true]);
});
