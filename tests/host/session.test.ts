import { expect, onTestFinished, test } from "vitest";
import { styleFile } from "../support/box.ts";
import { hostBox, hostHas, occurrences, until } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

const STYLES = {
  "home/.claude/settings.json": { outputStyle: "One" },
  "home/.claude/output-styles/One.md": styleFile("reminder: ONE_WORD"),
  "home/.claude/output-styles/Two.md": styleFile('reminder: TWO_WORD\nrules:\n  - { create: "**", require: approval }'),
};
const bash = (command) => ({ name: "Bash", input: { command } });
const isCurrent = hostHas("anyCase");

test.runIf(isCurrent)("a background session gets the reminder of the style in its own --settings", async () => {
  const { api, claude } = await hostBox(STYLES);
  onTestFinished(async () => void (await claude(["daemon", "stop", "--any"])));
  await claude(["--bg", "--settings", '{"outputStyle":"Two"}', "hello"]);
  await until(() => api.last());
  expect(["ONE_WORD", "TWO_WORD"].filter((word) => api.last().includes(word))).toEqual(["TWO_WORD"]);
});

tmuxTest.runIf(isCurrent)("after /cd, the rules and the reminder are those of the new project's style", async () => {
  const { box, api } = await hostBox({ ...STYLES, "other/.claude/settings.json": { outputStyle: "Two" } });
  const { open, see, type } = tmuxServer(box);
  const pane = await open("claude --allowedTools Bash");
  await see(pane, "One | out 0");
  await type(pane, `/cd ${box.path("other")}`);
  await see(pane, "Moved to");
  await type(pane, "/clear");
  await see(pane, "Two | out 0");
  await type(pane, scripted({ text: "ALL_DONE", calls: [bash("touch new")] }));
  await see(pane, "ALL_DONE");
  expect([box.has("other/new"), api.last().includes("TWO_WORD"), api.last().includes("ONE_WORD")]).toEqual([
    false,
    true,
    false,
  ]);
});

test("a switch in mid-turn wakes the hooks that had nothing to do", async () => {
  const { box, ask } = await hostBox(STYLES);
  const calls = ["sleep 0.5", "touch before", "onstyle use Two", "touch after"].map(bash);
  await ask(scripted({ calls }), ["--allowedTools", "Bash"], {
    env: { PATH: `${box.home}/.local/bin:${box.env.PATH}` },
  });
  expect([box.has("proj/before"), box.has("proj/after")]).toEqual([true, false]);
});

test.runIf(isCurrent)("a worktree that the session enters keeps the style's rules", async () => {
  const { box, ask } = await hostBox(STYLES);
  await box.git("init -q && git commit -q --allow-empty -m start");
  box.write({ "proj/.claude/settings.json": { outputStyle: "Two" } });
  const calls = [{ name: "EnterWorktree", input: { name: "w" } }, bash("touch new")];
  expect(await ask(scripted({ calls }), ["--allowedTools", "Bash EnterWorktree"])).toContain(
    "has a rule on creating new",
  );
});

tmuxTest("a built-in's reply rules: feedback twice, then one word to the user, in the prompt's language", async () => {
  const { box, api } = await hostBox({
    "home/.claude/settings.json": { outputStyle: "Concise" },
    "home/.claude/onstyle.yaml": "styles:\n  Concise:\n    rules:\n      - reply: { language: prompt, no: [emoji] }",
  });
  const { open, see, type } = tmuxServer(box);
  const pane = await open("claude", 200);
  await see(pane, "Concise | out 0");
  const english =
    "The tests fail because the configuration file is missing from the folder where the server looks for it.";
  const french =
    "Peux-tu m'expliquer pourquoi les tests ne passent plus depuis que nous avons changé la configuration ?";
  const feedbacks = [];
  for (const [turn, words] of [french, "ok", "ok", "ok"].entries()) {
    // The script is in a code span, where it says nothing of the prompt's language.
    await type(pane, `${words} \`${scripted({ text: `${english} ${turn}.` }, "")}\``);
    await see(pane, `Concise | out ${10 * (turn + 1)} `);
    feedbacks.push(occurrences(api.last(), "The last reply broke"));
  }
  expect(feedbacks).toEqual([0, 1, 2, 2]);
  expect(occurrences(await see(pane, "3 turns in a row"), "turns in a row")).toBe(1);
});

test.runIf(isCurrent)("a switch that no file shows is believed from the transcript", async () => {
  const { box, converse } = await hostBox(STYLES);
  const session = converse(["--allowedTools", "Bash"]);
  await session.say("one");
  session.control({ subtype: "apply_flag_settings", settings: { outputStyle: "Two" } });
  // Claude Code writes its transcript a moment after it sends a request.
  await session.say(scripted({ delayMs: 1000, calls: [bash("touch new")] }));
  await session.end();
  expect(box.has("proj/new")).toBe(false);
});

test.runIf(isCurrent)("the rules follow a pin, and end with it", async () => {
  const { box, converse } = await hostBox(STYLES);
  const session = converse(["--allowedTools", "Bash"]);
  const made = [];
  for (const [index, command] of ["hello", "/style Two", "/style off"].entries()) {
    await session.say(command);
    await session.say(scripted({ calls: ["sleep 0.3", `touch ${index}`].map(bash) }));
    made.push(box.has(`proj/${index}`));
  }
  await session.end();
  expect(made).toEqual([true, false, true]);
});
