import { expect, test } from "vitest";
import { widthOf } from "../../../src/core/text/width.ts";
import { Box, styleFile } from "../../support/box.ts";

const withStyle = (rules: string, name = "Terse", setting = name) =>
  new Box({
    "home/.claude/settings.json": { outputStyle: setting },
    "home/.claude/output-styles/t.md": styleFile(`name: ${name}\nrules:\n${rules}`),
  });

test("leads a new user from install to a first rule", async () => {
  const box = new Box();
  expect(await box.json([])).toMatchObject({ style: "default", installed: false, next: "onstyle install" });
  await box.onstyle(["install"]);
  expect(await box.json([])).toMatchObject({
    installed: true,
    problems: [],
    next: "onstyle rules suggest",
  });
  box.write({ "proj/.claude/settings.json": { disableAllHooks: true } });
  expect(await box.json([])).toMatchObject({ problems: [{ code: "hooks-disabled" }], next: "onstyle doctor" });
});

test("gives the style, why, its rules, and how the latest sessions followed them", async () => {
  const box = withStyle("  - reply: { max-lines: 1 }");
  await box.onstyle(["install"]);
  for (const [session_id, last_assistant_message] of [
    ["a", "one"],
    ["a", "one\ntwo"],
    ["b", "one"],
  ]) {
    await box.hook("user-prompt-submit", { session_id, prompt: "go" });
    await box.hook("stop", { session_id, last_assistant_message });
  }
  expect((await box.onstyle([])).stdout).toMatch(
    /^Style +Terse\nWhy +set in ~\/.claude\/settings.json\nRules +1\. .*1 line.*\nFollowed +2 of 3 turns in 7 days\nBroken +replies: at most 1 line\n +most often, in 1 turn\nNext +onstyle audit/,
  );
});

test("names the rule that the most turns broke, until it is removed", async () => {
  const box = new Box();
  await box.onstyle(["rules", "add", "no", "bold", "emoji"]);
  for (const [at, last_assistant_message] of ["🎉 🎉", "**a** 🎉", "🎉", "**b**"].entries()) {
    await box.hook("user-prompt-submit", { session_id: `s${at >> 1}`, prompt: "go" });
    await box.hook("stop", { session_id: `s${at >> 1}`, last_assistant_message });
  }
  expect((await box.json([])).mostBroken).toEqual({ rule: "replies: no emoji", turns: 3 });
  await box.onstyle(["rules", "remove", "emoji"]);
  expect((await box.json([])).mostBroken).toEqual({ rule: "replies: no bold", turns: 2 });
});

test("still counts a style's turns after their session has switched to another", async () => {
  const box = withStyle("  - reply: { max-lines: 1 }");
  box.write({ "home/.claude/onstyle.yaml": { styles: { "*": { rules: [{ reply: { no: ["emoji"] } }] } } } });
  for (const outputStyle of ["Terse", "Concise", "Terse", "Concise"]) {
    box.write({ "home/.claude/settings.json": { outputStyle } });
    await box.hook("user-prompt-submit", { prompt: "go" });
    await box.hook("stop", { last_assistant_message: "one\ntwo" });
  }
  box.write({ "home/.claude/settings.json": { outputStyle: "Terse" } });
  expect((await box.json([])).followed).toEqual({ followed: 0, turns: 2 });
});

test.concurrent.each([1, 3, 7, 40])("fits 16 lines of 50 columns with %i long rules and a problem", async (count) => {
  const rule = `  - reply: { avoid: ["${"简洁".repeat(30)}", "${"many words ".repeat(12)}"] }\n`;
  const box = withStyle(rule.repeat(count), "简洁".repeat(20)).write({ "home/.claude/onstyle.yaml": "styles: [" });
  const { stdout, status } = await box.onstyle([]);
  const lines = stdout.trimEnd().split("\n");
  expect([status, lines.length <= 16, lines.filter((line) => widthOf(line) > 50)]).toEqual([0, true, []]);
  expect(stdout).toMatch(/Rules +1\..*Problem.*Next +onstyle doctor/s);
});

test("--help puts every command in a group", async () => {
  const { stdout } = await new Box().onstyle(["--help"]);
  expect(stdout).toMatch(/Say how Claude writes:\n {2}rules.*Set up:\n {2}install/s);
  expect(stdout).not.toContain("Commands:");
});
