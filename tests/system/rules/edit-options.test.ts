import { expect, test } from "vitest";
import { parseOverlay } from "../../../src/core/style/overlay-schema.ts";
import { textRulesOf } from "../../../src/core/style/rules.ts";
import { Box } from "../../support/box.ts";

const FILE = "home/.claude/onstyle.yaml";

/** Runs `onstyle rules` with each line, and gives the rules that are then saved for each style. */
async function savedAfter(...lines) {
  const box = new Box();
  for (const line of lines) expect(await box.onstyle(["rules", ...line.split(" ")])).toMatchObject({ status: 0 });
  const { entries } = parseOverlay("f", box.read(FILE));
  return Object.fromEntries(entries.map(([style, { rules }]) => [style, textRulesOf(rules)]));
}

test.concurrent("a limit replaces only the one for the same files", async () => {
  const saved = await savedAfter(
    "add max-words 30 --in comment",
    "add max-words 9 --in comment --files src/**",
    "add max-words 5 --in comment --files src/**",
  );
  expect(saved["*"]).toMatchObject([
    { maxWords: 30, files: undefined },
    { maxWords: 5, files: ["src/**"] },
  ]);
});

test.concurrent("a comma inside braces stays in its glob", async () => {
  const saved = await savedAfter("add no history --in comment --files src/*.{ts,js},lib/**");
  expect(saved["*"]).toMatchObject([{ files: ["src/*.{ts,js}", "lib/**"] }]);
});

test.concurrent("with several kinds, an action goes to those that can block", async () => {
  const saved = await savedAfter("add no dashes --in reply,commit --action deny");
  expect(saved["*"].map(({ action }) => action)).toEqual([undefined, "deny"]);
});

test.concurrent("a phrase is removed where it holds, and stays under a style that is not in use", async () => {
  const saved = await savedAfter("add avoid zap", "add avoid zap --style Learning", "remove zap");
  expect(saved["*"] ?? []).toEqual([]);
  expect(saved.Learning).toMatchObject([{ avoid: ["zap"] }]);
});
