import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const printing = (id: string, content: string, hookEvent = "SessionStart") =>
  new Transcript(id).attach({ type: "hook_success", hookEvent, content });
const rowsOf = async (box, ...args) => (await box.json(["report", ...args])).styles.map(({ name }) => name);

test("a voice is named beside the style, and other hooks and quotations are none", async () => {
  const voiced = printing("a", "CAVEMAN MODE ACTIVE: full").turns(undefined, 900);
  const context = { type: "hook_additional_context", content: ["You are in 'learning' output style mode"] };
  const box = new Box(
    filesOf(
      voiced,
      new Transcript("b").attach(context).turns("Concise", 500),
      printing("c", "On branch main").prompt("CAVEMAN MODE ACTIVE").reply(5),
      printing("d", "CAVEMAN MODE ACTIVE", "Stop").turns(undefined, 5),
    ),
  );
  expect(await rowsOf(box)).toEqual(["Default + caveman", "Concise + learning", "default"]);
  expect(await rowsOf(box, "--style", "caveman")).toEqual(["Default + caveman"]);
  expect(await rowsOf(box, "--style", "concise")).toEqual(["Concise + learning"]);
  expect(await rowsOf(box, "--style", "default")).toEqual(["default"]);
  const input = JSON.stringify({ transcript_path: box.path(voiced.path) });
  expect((await box.onstyle(["statusline"], { input, env: { NO_COLOR: "1" } })).stdout).toMatch(
    /^Default \+ caveman \| out 900 \| 900\/turn/,
  );
  await box.onstyle(["export", "--name", "a", "--output", "a.json"]);
  expect(await rowsOf(new Box(), "--with", box.path("proj/a.json"))).toContain("Default + caveman");
});

test("why and a comparison's plan name the voice of an enabled plugin", async () => {
  const box = new Box({ "home/.claude/skills/c/.claude-plugin/plugin.json": { name: "caveman" } });
  expect((await box.onstyle(["why"])).stdout).toMatch(/^Loads +Default \+ caveman/);
  expect(await box.json(["why"])).toMatchObject({ style: "default", voice: "caveman" });
  const { stdout, stderr } = await box.onstyle(["compare", "default", "Concise", "--task", "x", "--dry-run"]);
  expect(stdout + stderr).toContain("Default + caveman (baseline), Concise + caveman");
});

test("audit names the voice, and holds its replies to the style's rules", async () => {
  const voiced = printing("a", "CAVEMAN MODE ACTIVE").prompt().style("Concise").reply(5, { text: "one two three" });
  const yaml = "styles:\n  Concise:\n    rules:\n      - reply: { max-words: 2 }\n";
  const { styles } = await new Box({ ...filesOf(voiced), "home/.claude/onstyle.yaml": yaml }).json(["audit"]);
  expect(styles).toMatchObject([{ name: "Concise + caveman", kinds: { reply: { checked: 1, followed: 0 } } }]);
});

test("onstyle.yaml can name another voice, also for a session that is stored already", async () => {
  const box = new Box(filesOf(printing("a", "Talk like a PIRATE now").turns(undefined, 9)));
  expect(await rowsOf(box)).toEqual(["default"]);
  box.write({ "home/.claude/onstyle.yaml": "voices: { pirate: like a PIRATE }" });
  expect(await rowsOf(box)).toEqual(["Default + pirate"]);
});
