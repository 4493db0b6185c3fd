import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";

const RULES = { "proj/.claude/onstyle.yaml": 'styles: { "*": { rules: [all: { avoid: zap }] } }' };

const linesBroken = async (box, ...words) => (await box.json(["check", ...words])).breaks.map(({ line }) => line);

test("a word inside an address that has no scheme breaks no rule", async () => {
  const box = new Box({ ...RULES, "proj/a.md": "See www.example.com/find?q=one,zap,two for more.\n\nA zap here.\n" });
  expect(await linesBroken(box, "a.md")).toEqual([3]);
});

test("a comment that goes on past its last new line still ends where it closes", async () => {
  // A comment that took in the string would be skipped as a licence.
  const source = (line) => `/*\nOld words.\n${line}More words.\n*/\nconst NOTICE: &str = "Copyright 2020";\n`;
  const box = new Box({ ...RULES, "proj/a.rs": source("") });
  await box.git("init -q && git add . && git commit -qm Start");
  await box.write({ "proj/a.rs": source("A zap here.\n") }).git("add .");
  expect(await linesBroken(box, "--staged")).toEqual([3]);
});
