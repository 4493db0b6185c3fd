import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const rules = (list) => ({ "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${list}] } }` });

/** What the real hook tells the model of these rules, as the transcript holds it. */
async function telling(list, hookEvent = "SessionStart") {
  const { context } = await new Box(rules(list)).hook("session-start");
  return { type: "hook_additional_context", content: [context], hookEvent };
}

function turns(session, count, note) {
  for (let turn = 0; turn < count; turn++)
    session.prompt().reply(1, { text: note, stop: "tool_use" }).toolResult("ok").reply(1, { text: "Done." });
  return session;
}

test("a rule that is never broken now stays, beside the words that it did not cut", async () => {
  const list = "reply: { avoid: Let me }, commit: { max-words: 9 }";
  const early = turns(new Transcript("a"), 10, "Let me read it.");
  const late = Object.assign(new Transcript("b"), { clock: Date.UTC(2026, 9, 12) }).attach(await telling(list));
  const box = new Box({ ...filesOf(early, turns(late, 11, "Now I will read it.")), ...rules(list) });
  const [ban] = (await box.json(["audit"])).rules;
  expect(ban).toMatchObject({
    ...{ in: "reply", check: "avoid", value: "Let me" },
    before: { texts: 20, broken: 10, turns: 10, wordsPerTurn: { narration: 4, reply: 1 } },
    since: { texts: 22, broken: 0, turns: 11, wordsPerTurn: { narration: 5, reply: 1 } },
    weeks: [
      { week: "2026-09-28", before: { broken: 10 } },
      { week: "2026-10-12", since: { texts: 22 } },
    ],
  });
  expect((await box.onstyle(["audit", "--html", "a.html"], { env: { COLUMNS: "80" } })).stdout).toMatchSnapshot();
  expect(box.read("proj/a.html")).toMatch(
    /Your rules, by week.*<h3>replies: without &#34;Let me&#34;<\/h3><figure><svg/s,
  );
});

test("each turn goes by the last list that came before it, and a few texts are too few", async () => {
  const session = turns(new Transcript(), 1, "🎉").attach(await telling("reply: { no: emoji }", "UserPromptSubmit"));
  turns(session, 2, "🎉").attach(await telling("reply: { no: bold }"));
  turns(session, 4, "🎉").attach({
    ...(await telling("")),
    content: ["The earlier rules on writing no longer apply."],
  });
  const box = new Box({ ...filesOf(turns(session, 8, "a")), ...rules("reply: { no: [emoji, bold] }") });
  expect((await box.json(["audit"])).rules).toMatchObject([
    { value: "emoji", before: { turns: 13, broken: 5 }, since: { turns: 2, broken: 2 } },
    { value: "bold", before: { turns: 11 }, since: { turns: 4 } },
  ]);
  expect((await box.onstyle(["audit"])).stdout).toMatch(/no emoji +19% of 26 +2 of 4 \(too few\) +too few\n/);
});

// biome-ignore format: a table
test.concurrent.each([
  ["reply: { avoid: [a, b, c] }", "reply: { avoid: b }", true],
  ["reply: { avoid: [a b] }", "reply: { avoid: b }", false],
  ["reply: { no: [bold, em-dash, offers] }", "reply: { no: [em-dash, offers] }", true],
  ["reply: { max-sentence: 20 }", "reply: { max-words: 20 }", false],
  ["reply: { max-words: 30 }", "reply: { max-words: 20 }", false],
  ["commit: { no: dashes }, reply: { no: bold }", "reply: { no: dashes }", false],
  ["reply: { no: dashes }", "all: { no: dashes }", false],
  ["all: { no: dashes, language: fr }", "reply: { no: dashes, language: fr }", true],
  ["{ reply: { avoid: /^a/ }, message: No a }", "{ reply: { avoid: /^a/ }, message: No a }", true],
  ["reply: { avoid: b }", "{ reply: { avoid: /^a/ }, message: No a }", false],
  ["{ all: { no: dashes }, files: src/** }", "{ comment: { no: dashes }, files: src/** }", true],
  ["{ all: { no: dashes }, files: src/** }", "reply: { no: dashes }", false],
])("a session that was told %s has been told %s: %s", async (told, held, isTold) => {
  const session = turns(new Transcript().attach(await telling(told)), 1, "x");
  const found = (await new Box({ ...filesOf(session), ...rules(held) }).json(["audit"])).rules;
  expect([...new Set(found.map(({ since }) => since.turns))]).toEqual([Number(isTold)]);
});

test("a text that cannot be checked is neither followed nor broken, and two rules that ask the same are one row", async () => {
  const session = new Transcript().prompt();
  for (const message of ["$M", "zap $M", "fine"]) session.call("Bash", { command: `git commit -m "${message}"` });
  const box = new Box({ ...filesOf(session.reply(1)), ...rules("commit: { avoid: zap }, commit: { avoid: zap }") });
  expect((await box.json(["audit"])).rules).toMatchObject([{ before: { texts: 2, broken: 1, unchecked: 1 } }]);
});

test("the words before and since leave out the turns of a style that has no rules", async () => {
  const list = "reply: { no: emoji }";
  const ruled = new Transcript("a").prompt().style("Concise").reply(1, { text: "one two" });
  const box = new Box({
    ...filesOf(ruled, turns(new Transcript("b"), 3, "x")),
    "home/.claude/onstyle.yaml": `styles: { Concise: { rules: [${list}] } }`,
  });
  expect((await box.json(["audit"])).before).toMatchObject({ turns: 1, wordsPerTurn: { reply: 2, narration: 0 } });
});

test("a rule of this project has a row before any session has run here", async () => {
  const box = new Box(filesOf(turns(new Transcript(), 1, "x")));
  await box.onstyle(["rules", "add", "subject", "imperative", "--scope", "project"]);
  expect((await box.onstyle(["audit"])).stdout).toMatch(/subject imperative +no text +not told yet/);
});
