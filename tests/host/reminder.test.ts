import { expect, test } from "vitest";
import { styleFile } from "../support/box.ts";
import { hostBox, hostHas, occurrences, until } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

const USER = "home/.claude/settings.json";
const FILE = "proj/.claude/output-styles/t.md";
const ID = "11111111-1111-4111-8111-111111111111";
const terse = (header = "") => ({
  [USER]: { outputStyle: "Terse" },
  [FILE]: styleFile(`name: Terse\nreminder: OUR_REMINDER\n${header}`, "FULL_RULES"),
});

test("the reminder arrives once on each of the five sources", async () => {
  const { ask, converse } = await hostBox(terse(), { mod: false });
  const requests = {
    startup: await ask("one", ["--session-id", ID]),
    resume: await ask("two", ["--resume", ID]),
    fork: await ask("three", ["--resume", ID, "--fork-session"]),
  };
  const session = converse(["--resume", ID]);
  await session.say("/compact");
  requests.compact = await session.say("four");
  await session.say("/clear");
  requests.clear = await session.say("five");
  await session.end();
  expect(Object.values(requests).map((text) => occurrences(text, "OUR_REMINDER"))).toEqual([1, 1, 1, 1, 1]);
  expect(requests.clear).not.toContain("four");
});

test("a resume and a fork get the reminder also where the history has none", async () => {
  const { ask } = await hostBox(terse(), { mod: false });
  expect(await ask("one", ["--session-id", ID], { env: { ONSTYLE_DISABLE: "1" } })).not.toContain("OUR_REMINDER");
  expect(await ask("two", ["--resume", ID, "--fork-session"])).toContain("OUR_REMINDER");
  expect(await ask("three", ["--resume", ID])).toContain("OUR_REMINDER");
});

test("after a switch to Default, the last word on the style ends it", async () => {
  const { box, ask } = await hostBox(terse(), { mod: false });
  await ask("one", ["--session-id", ID]);
  await box.onstyle(["use", "default"]);
  const request = await ask("two", ["--resume", ID]);
  expect(request.slice(request.lastIndexOf("OUR_REMINDER"))).toMatch(
    hostHas("instructionMarkers") ? /style was reset/ : /No output style is selected/,
  );
});

test.each([
  ["with", true],
  ["without", false],
])("%s onstyle: a wrong case, a subfolder launch and an edited file", async (_, install) => {
  const { box, ask, converse } = await hostBox({ ...terse(), [USER]: { outputStyle: "terse" } }, { install });
  await box.git("init -q");
  expect((await ask("wrong case")).includes("FULL_RULES")).toBe(install);

  box.write({ "proj/.claude/settings.json": { outputStyle: "Terse" } });
  await box.onstyle(["use", "Learning", "--scope", "user"]);
  expect((await ask("subfolder", [], { cwd: "proj/pkg" })).includes("FULL_RULES")).toBe(install);
  expect(await ask("pinned", ["--settings", '{"outputStyle":"Concise"}'], { cwd: "proj/pkg" })).not.toContain(
    "FULL_RULES",
  );
  expect(await ask("excluded", ["--setting-sources", "user"], { cwd: "proj/pkg" })).not.toContain("FULL_RULES");

  const session = converse();
  await session.say("before the edit");
  box.write({ [FILE]: styleFile("name: Terse", "EDITED_RULES") });
  await session.say("after the edit");
  // The hook looks for its text in the transcript, which an old host writes a moment after the reply.
  if (install) await until(async () => (await box.sh("grep -rq EDITED_RULES ~/.claude/projects")).status === 0);
  expect(occurrences(await session.say("and again"), "EDITED_RULES")).toBe(install ? 1 : 0);
  await session.end();
  const turns = Object.fromEntries((await box.json(["report"])).styles.map(({ name, turns }) => [name, turns]));
  if (install) expect(turns).toEqual({ Terse: 5, Concise: 1, Learning: 1 });
});

test("a fork does not keep a restored style that has since been cleared", async () => {
  const { box, ask } = await hostBox({ ...terse(), [USER]: { outputStyle: "terse" } });
  await ask(scripted({ tokens: 100 }), ["--session-id", ID]);
  await box.onstyle(["use", "default"]);
  expect(await ask(scripted({ tokens: 7 }), ["--resume", ID, "--fork-session"])).toContain(
    "No output style is selected",
  );
  expect((await box.json(["report"])).styles).toMatchObject([
    { name: "Terse", outputTokens: 100 },
    { name: "default", outputTokens: 7 },
  ]);
});

test("a style created and chosen in mid-session applies at the next prompt", async () => {
  const { box, converse } = await hostBox();
  const session = converse();
  await session.say("one");
  await box.onstyle(["new", "on-call"]);
  await box.onstyle(["use", "on-call"]);
  expect(occurrences(await session.say("two"), "live incident")).toBe(1);
  await session.end();
});

test("a subagent gets the reminder where the style asks for it", async () => {
  const { api, ask } = await hostBox(terse("subagents: true"));
  await ask(
    scripted({
      calls: [
        {
          name: "Agent",
          input: { description: "look", subagent_type: "general-purpose", prompt: scripted({ tokens: 77 }) },
        },
      ],
    }),
  );
  expect(api.exchanges.find(({ script }) => script.tokens === 77).text).toContain("OUR_REMINDER");
});

test("compaction drops nested instruction files, and the hook names them", async () => {
  const { box, converse } = await hostBox({
    "proj/api/CLAUDE.md": "NESTED_TEXT",
    "proj/api/a.txt": "a",
    "proj/.claude/rules/r.md": '---\npaths: ["api/**"]\n---\nSCOPED_TEXT',
  });
  const first = converse(["--session-id", ID]);
  expect(
    await first.say(scripted({ calls: [{ name: "Read", input: { file_path: box.path("proj/api/a.txt") } }] })),
  ).toContain("NESTED_TEXT");
  // Claude Code does not wait for these hooks.
  const list = `home/.claude/onstyle/state/reads/${ID}`;
  await until(() => box.has(list) && occurrences(box.read(list), "\n") === 2);
  await first.end();
  const second = converse(["--resume", ID]);
  await second.say("/compact");
  const request = await second.say("go on");
  await second.end();
  expect(request).not.toMatch(/NESTED_TEXT|SCOPED_TEXT/);
  for (const file of ["proj/api/CLAUDE.md", "proj/.claude/rules/r.md"])
    expect(request).toContain(`- ${box.path(file)}`);
});

tmuxTest.each([40, 120])(
  "the screen at %i columns shows the style and 600 after replies of 100, 200 and 300",
  async (columns) => {
    const { box } = await hostBox({ [USER]: { outputStyle: "Concise" } });
    const { open, see, type } = tmuxServer(box);
    const pane = await open("claude", columns);
    await see(pane, "Concise | out 0");
    for (const [tokens, total] of [
      [100, 100],
      [200, 300],
      [300, 600],
    ]) {
      await type(pane, scripted({ tokens }));
      await see(pane, `Concise | out ${total} `);
    }
    expect(await see(pane, "out 600")).toMatch(
      columns === 40
        ? /Concise \| out 600 \| 200\/turn( \| \$\d\.\d\d)?$/m
        : /Concise \| out 600 \| 200\/turn \| \$\d\.\d\d/,
    );
    await type(pane, "/clear");
    await see(pane, "Concise | out 0");
  },
);
