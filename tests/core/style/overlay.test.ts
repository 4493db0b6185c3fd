import { expect, test } from "vitest";
import { Box, styleFile } from "../../support/box.ts";

const USER = "home/.claude/settings.json";
const PERSONAL = "home/.claude/onstyle.yaml";
const SHARED = "proj/.claude/onstyle.yaml";
const write = (box, options?) =>
  box.hook("pre-tool-use", { tool_name: "Write", tool_input: { file_path: box.path("proj/x") } }, options);

test("rules add up, and the repository's reminder and subagents win over the personal ones and the frontmatter", async () => {
  const box = new Box({
    [USER]: { outputStyle: "Team" },
    "proj/.git/HEAD": "",
    "proj/.claude/output-styles/Team.md": styleFile(
      "reminder: header\nsubagents: true\nrules:\n  - reply: { max-lines: 9 }",
    ),
    [PERSONAL]:
      "\ufeffstyles:\r\n  team:\r\n    reminder: personal\r\n    rules:\r\n      - reply: { max-lines: 5 }\r\n",
    [SHARED]: '---\nstyles:\n  Team: { reminder: équipe, subagents: no, rules: [{ create: "**", require: approval }] }',
  });
  const options = { cwd: "proj/sub" };
  expect(await box.json(["show"], options)).toMatchObject({
    reminder: expect.stringMatching(/\n\néquipe$/),
    subagents: false,
    rules: [/^1\. .*9 lines/, /^2\. .*5 lines/, /^3\. create/].map((rule) => expect.stringMatching(rule)),
  });
  expect((await box.json(["why"], options)).overlays.map(({ file }) => file)).toEqual(
    [PERSONAL, SHARED].map((file) => box.path(file)),
  );
  expect((await write(box, options)).decision).toBe("deny");
});

test("a file whose only key is mistyped is not said to add anything", async () => {
  const box = new Box({ [PERSONAL]: "styles: { Concise: { reminder: 5 } }" });
  expect(await box.json(["show", "Concise"])).toMatchObject({
    overlays: [],
    problems: [{ code: "onstyle-yaml-invalid" }],
  });
});

test("Default and a built-in take keys, which show points to and doctor fingerprints", async () => {
  const box = new Box();
  expect((await box.onstyle(["show", "concise"])).stdout).toContain("~/.claude/onstyle.yaml");
  const before = await box.json(["doctor"]);
  box.write({
    [PERSONAL]:
      'styles:\n  Default: { reminder: PLAIN, rules: [{ create: "**", require: approval }] }\n  Concise: { reminder: SHORT }',
  });
  expect((await box.hook("session-start")).context).toMatch(/only while the default.*PLAIN$/s);
  expect((await write(box)).decision).toBe("deny");
  expect((await box.json(["show", "Default"])).rules).toHaveLength(1);
  expect((await box.json(["list"])).styles.filter(({ name }) => name === "default")).toMatchObject([{ active: true }]);
  expect((await box.json(["doctor"])).rulesHash).not.toEqual(before.rulesHash);

  box.write({ [USER]: { outputStyle: "Concise" } });
  expect((await box.hook("user-prompt-submit", { prompt: "go" })).context).toMatch(/"Concise".*SHORT$/s);
  expect((await write(box)).decision).toBeUndefined();
});

test.concurrent.each([
  ["styles:\n  Concise: [", "line"],
  ["Concise:\n  reminder: x", "goes under `styles:`"],
  ["styles:\n  Concise: { remnder: x }", '"remnder"'],
  ["styles:\n  Concise: { rules: [{ creat: x }] }", 'under "Concise", rule 1'],
  ["styles:\n  Concise:\n    reminder: !!js/function 'function () {}'", "Unresolved tag"],
  [Buffer.from("\ufeffstyles: {}", "utf16le"), "UTF-8"],
  ["styles: &all\n  Concise: *all", "too large or too deeply nested"],
])("%j is named at the start and by doctor", async (text, cause) => {
  const box = new Box({ [SHARED]: text });
  expect((await box.hook("session-start")).notice).toContain(cause);
  expect((await box.json(["doctor"])).problems).toMatchObject([{ code: "onstyle-yaml-invalid" }]);
});

test("a name that is no style gets a note with the nearest", async () => {
  const { notes } = await new Box({ [PERSONAL]: "styles:\n  Concize: { reminder: x }" }).json(["why"]);
  expect(notes).toMatchObject([{ code: "onstyle-yaml-unknown-style", fix: 'Did you mean "Concise"?' }]);
});
