import { expect, test } from "vitest";
import { pinnedMark, restoredMark } from "../../../src/core/host/context-marks.ts";
import { Box, styleFile } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const CHATTY = (topic) =>
  `Great question! 🎉\n\n## ${topic}\n\n- **Yes** — mostly.\n\nLet me know if you want ${topic}.`;
const FEEDBACK = {
  type: "hook_additional_context",
  content: ["The last reply broke the output style's rules: it used emoji."],
  hookEvent: "UserPromptSubmit",
};

function history(files = {}) {
  const plain = ["apples", "pears"].map((topic, day) => {
    const session = new Transcript(`plain-${day}`);
    session.clock += day * 86_400_000;
    return session.prompt().reply(9, { text: CHATTY(topic) });
  });
  const terse = new Transcript("terse", "/home/dev/other").prompt().style("Concise");
  terse.reply(9, { text: "Looking 🎉", stop: "tool_use" }).toolResult("ok").reply(9, { text: "Done." });
  for (const text of ["Two.", "Three.", "Four.", "`🎉` five.", "Six 🎉"]) terse.prompt().reply(9, { text });
  terse.prompt().attach(FEEDBACK).reply(9, { text: "Seven." });
  terse.add({ parentUuid: null, logicalParentUuid: terse.leaf, type: "system", subtype: "compact_boundary" });
  terse.prompt().style("Concise").reply(9, { text: "SECRET 🎉 one two" });
  terse.prompt().reply(1, { text: "Cut off 🎉", stop: null });
  return new Box({
    ...filesOf(...plain, terse, terse.fork("z-fork")),
    "home/.claude/onstyle.yaml":
      "styles:\n  Concise:\n    rules:\n      - reply: { no: [emoji, tables], max-words: 2 }\n",
    ...files,
  });
}

test("audit counts each turn's last message once, by style, and stores none of it", async () => {
  const box = history();
  const { from, to, styles } = await box.json(["audit"]);
  expect([from, to]).toEqual(["2026-10-01", "2026-10-02"]);
  expect(styles).toMatchObject([
    {
      name: "Concise",
      sessions: 1,
      replies: 8,
      followed: 5,
      broken: { emoji: 3, tables: 0, "max-words": 1 },
      latest: [
        { session: "terse", turn: 8 },
        { turn: 6 },
        { turn: 1, broken: [{ fact: "used emoji before a tool call" }] },
      ],
      drift: {
        early: { followed: 4, replies: 5 },
        late: { followed: 1, replies: 2 },
        afterCompaction: { followed: 0, replies: 1 },
      },
      afterFeedback: { followed: 1, replies: 1 },
    },
    {
      name: "default",
      replies: 2,
      followed: null,
      lines: { median: 4 },
      traits: { emoji: 2, headings: 2, bullets: 2, tables: 0, bold: 2, emDash: 2 },
    },
  ]);
  expect((await box.sh("grep -rl SECRET ../home ../tmp | grep -v /projects/")).stdout).toBe("");
  expect((await box.onstyle(["audit", "--details"])).stdout).toMatchSnapshot();
});

test("a paste does not set the prompt's language, and a draft may have no reply rule", async () => {
  const english = "The server does not start because another program is already using the same port on this machine.";
  const french = "Pourquoi est-ce que le serveur ne démarre pas quand je lance la commande dans ce dossier ?";
  const session = new Transcript("s").prompt(`${french}\n<pasted_content>${english.repeat(9)}</pasted_content>`);
  const box = new Box({
    ...filesOf(session.reply(9, { text: english, stop: "tool_use" }).toolResult("ok").reply(9, { text: "Fait." })),
    "proj/d.yaml": 'styles: { "*": { rules: [narration: { language: prompt }] } }',
  });
  const [style] = (await box.json(["audit", "--rules", "d.yaml"])).styles;
  expect(style).toMatchObject({
    followed: 0,
    kinds: { narration: { checked: 1, followed: 0 }, reply: { checked: 0 } },
  });
});

test("it takes report's filters and formats", async () => {
  const box = history();
  const repliesWith = async (...args) => (await box.json(["audit", ...args])).styles.map(({ replies }) => replies);
  const filters = [
    ["--since", "2026-10-02"],
    ["--project", "other"],
    ["--style", "default"],
    ["--session", "plain-0"],
    ["--model", "haiku"],
  ];
  expect(await Promise.all(filters.map((args) => repliesWith(...args)))).toEqual([[1], [8], [2], [1], []]);
  expect((await box.onstyle(["audit", "--csv", "--html", "a.html"])).stdout).toMatchSnapshot();
  expect(box.read("proj/a.html")).toMatch(/Turns that followed the rules.*<svg.*Emoji: share of replies/s);
  await box.onstyle(["audit", "--style", "Concise", "--html", "a.html"]);
  for (const chart of box.read("proj/a.html").split("<figure>").slice(1))
    expect(chart.match(/>\d+%</g).at(-1)).toBe(">100%<");
});

test("--rules tries a draft on past replies", async () => {
  const box = history({
    "proj/draft.md": styleFile("rules:\n  - reply: { avoid: [great question] }"),
    "proj/draft.yaml": "styles:\n  default:\n    rules:\n      - reply: { no: bold }\n",
    "proj/slow.md": styleFile("rules:\n  - reply: { no: emoji, avoid: ['/([^#]*)*#/'] }"),
    "proj/bad.md": styleFile("rules:\n  - reply: { avoid: ['/(/'] }"),
  });
  const tried = (word) => box.json(["audit", "--rules", word]);
  expect((await tried("draft.md")).styles).toMatchObject([
    { followed: 8, afterFeedback: null },
    { followed: 0, broken: { avoid: 2 } },
  ]);
  expect((await tried("draft.yaml")).styles).toMatchObject([{ followed: null }, { followed: 0 }]);
  expect(await tried("slow.md")).toMatchObject({
    gaps: [expect.stringContaining("takes too long")],
    styles: [{}, { followed: 0 }],
  });
  expect([(await tried("bad.md")).error.code, (await tried("Learning")).error.code]).toEqual([
    "rule-mistyped",
    "no-reply-rules",
  ]);
});

test("a reply is held to the rules of its own project, and to its prompt's language", async () => {
  const box = new Box({
    "other/.claude/onstyle.yaml": "styles:\n  default:\n    rules:\n      - reply: { language: prompt }\n",
  });
  const text = "Fixed the race condition in the worker pool and added a retry with exponential backoff.";
  const sessions = ["other", "proj"].map((folder) =>
    new Transcript(folder, box.path(folder))
      .prompt("Peux-tu corriger le test qui échoue dans le parser depuis hier ?")
      .reply(9, { text })
      .prompt("ok")
      .reply(9, { text }),
  );
  expect((await box.write(filesOf(...sessions)).json(["audit"])).styles).toMatchObject([
    { replies: 4, checked: 2, broken: { language: 2 } },
  ]);
});

test("an interrupted prompt still gives its language to the next", async () => {
  const session = new Transcript()
    .prompt("Peux-tu corriger le test qui échoue dans le parser depuis hier ?")
    .reply(1, { stop: null })
    .prompt("ok")
    .reply(9, { text: "Fixed the race condition in the worker pool and added a retry with exponential backoff." });
  const box = new Box({ ...filesOf(session), "proj/draft.md": styleFile("rules:\n  - reply: { language: prompt }") });
  expect((await box.json(["audit", "--rules", "draft.md"])).styles).toMatchObject([{ replies: 1, followed: 0 }]);
});

test("a reply under a restoration or a pin is held to that style's rules", async () => {
  const session = new Transcript().prompt().attach({ ...FEEDBACK, content: [`${restoredMark("Concise")}\nText`] });
  session.reply(9, { text: "🎉" }).attach({ type: "plugin_note", plugin: "onstyle", content: [pinnedMark("Mine")] });
  const box = new Box({
    ...filesOf(session.prompt().reply(9, { text: "🎉" })),
    "home/.claude/onstyle.yaml": "styles:\n  Concise:\n    rules: [reply: { no: emoji }]\n",
    "home/.claude/output-styles/Mine.md": styleFile("rules: [reply: { no: bold }]"),
  });
  expect((await box.json(["audit"])).styles).toMatchObject([
    { name: "Concise", replies: 1, followed: 0 },
    { name: "Mine", replies: 1, followed: 1 },
  ]);
});

test("--project takes every worktree of a bare repository, as report does", async () => {
  const box = new Box();
  for (const tree of ["proj", "other"])
    box.write({
      [`${tree}/.git`]: `gitdir: ../shop.git/worktrees/${tree}`,
      [`shop.git/worktrees/${tree}/commondir`]: "../..",
      ...filesOf(new Transcript(tree, box.path(tree)).prompt().reply(9)),
    });
  expect((await box.json(["audit", "--project", "."])).styles).toMatchObject([{ replies: 2 }]);
});
