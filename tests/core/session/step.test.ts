import { describe, expect, test } from "vitest";
import { latestTurnIn } from "../../../src/core/host/style-record.ts";
import { idleEntries } from "../../../src/core/session/idle.ts";
import {
  isSameProcess,
  newProcessMemory,
  stillHolds,
  wholeReadsIn,
  witnessedUnder,
} from "../../../src/core/session/memory.ts";
import { sessionStyle, settingsKeyOf } from "../../../src/core/session/session-style.ts";
import { step } from "../../../src/core/session/step.ts";
import { followedIn } from "../../../src/core/session/tally.ts";
import { resolutionOf } from "../../../src/core/style/resolve.ts";

const style = (name, more = {}) => ({ name, description: "", hash: "1", origin: "user", file: `/${name}.md`, ...more });
const APPROVAL = { number: 1, on: "create", globs: ["**"], read: [], approval: true, action: "deny" };
const A = style("A");
const B = style("B", {
  subagents: true,
  rules: { write: [APPROVAL], reply: [{ number: 2, no: ["emoji"] }], errors: [] },
});
const using = (chosen) => ({ chosen, configured: chosen?.name ?? "default" });
const MISNAMED = { chosen: undefined, configured: "A.md" };
const EDITED = using({ ...A, hash: "2" });

const start = (source = "startup") => ({ kind: "start", source });
const prompt = (text = "next", turn = "t") => ({ kind: "prompt", text, turn });
const notice = (turn) => ({ kind: "prompt", turn });
const tool = (turn = "t") => ({ kind: "tool", turn });
const reply = { kind: "reply" };
const BREAKS = [{ rule: "max-words", in: "reply", fact: "FEEDBACK" }];
const BROKE = { verdict: { followed: false, broken: BREAKS, doubts: [] } };
const KEPT = { verdict: { followed: true, broken: [], doubts: [] } };
const RAN_AWAY = { verdict: { followed: null, broken: [], doubts: [{ why: "A pattern ran away.", isFault: true }] } };
const narration = { kind: "narration" };
const slips = (count, said = "") => Array(count).fill([narration, said, BROKE]);

function summary({ text = "", notices = [], decision }) {
  const marks = [
    [/Restored output style: "(\w+)"/, "restores $1"],
    [/style is now "(\w+)"/, "releases to $1"],
    [/No output style is selected/, "resets"],
    [/FEEDBACK/, "feeds back"],
    [/(?:Reminder for the output style|user's output style is) "(\w+)"/, "reminds $1"],
    [/compaction dropped/, "names files"],
  ];
  const said = marks.map(([pattern, words]) => pattern.exec(text)?.[0].replace(pattern, words));
  return [...said, decision?.action, notices.some(Boolean) && "notice"].filter(Boolean).join(", ");
}

function settingsIn({ chosen, configured, styles, version, flags = {} }) {
  const others = styles.filter(({ name }) => name !== chosen?.name);
  const layers = [{ scope: "user", values: { outputStyle: configured } }];
  return resolutionOf({ launch: { flags, version }, layers, styles: chosen ? [...others, chosen] : others });
}

/** Plays rows of [event, what is said, what else is so]. The settings hold until a row changes them. */
function play(given, rows) {
  let [memory, processMemory, idle] = [{}, undefined, []];
  let world = { styles: [A, B], ...given };
  const said = rows.map(([event, , changes = {}]) => {
    if ("configured" in changes) world = { ...world, ...changes };
    const now = { ...world, ...changes };
    const settings = settingsIn(now);
    const settingsKey = settingsKeyOf(settings);
    if (!processMemory || !isSameProcess(processMemory, now.started, event.source))
      processMemory = newProcessMemory(now.started, 1000, settings.styles);
    processMemory.witnessed = witnessedUnder(settingsKey, processMemory, memory, now.recorded);
    const startedWith = event.source ? undefined : memory.startedWith;
    const evidence = { ...now, settings, processMemory, startedWith, hasHooks: true, hasMod: Boolean(now.pin) };
    const decided = sessionStyle(evidence);
    const target = { root: "/", path: "x", isNew: true };
    const matches = decided.style?.rules?.write.map((rule) => ({ rule, target, required: [] }));
    const next = step(memory, { body: "Body.", settingsKey, matches, ...now, ...event }, decided);
    memory = next.memory;
    idle = idleEntries(event, evidence, decided, Boolean(now.recorded));
    return summary(next.answer);
  });
  return { said, memory, processMemory, idle };
}

// biome-ignore format: a table
const TABLE = [
  ["every start reminds, and a plain prompt is silent", using(A), [
    [start(), "reminds A"], [prompt(), ""], [start("resume"), "reminds A"], [start("fork"), "reminds A"], [start("clear"), "reminds A"],
    [start("compact"), "reminds A, names files", { instructionFiles: ["/api/CLAUDE.md"] }]]],
  ["Default is silent", using(undefined), [[start(), ""], [prompt(), ""], [tool(), ""], [reply, ""]]],
  ["a switch is the host's to announce", using(A), [[start(), "reminds A"], [prompt(), "", using(B)], [prompt(), "", using(undefined)]]],
  ["a written reminder is ours to bring, after a switch or an edit", using(A), [
    [start(), "reminds A"], [prompt(), "reminds B", using({ ...B, reminder: "1" })], [prompt(), ""], [prompt(), "reminds B", using({ ...B, reminder: "2" })]]],
  ["Default's rules from onstyle.yaml hold too where a name loads nothing", { configured: "typo", styles: [{ ...B, name: "default", file: null }] }, [
    [start(), ""], [tool(), "deny"], [reply, "", BROKE], [prompt(), "feeds back"]]],
  ["but not an old host's", { ...using(A), version: "2.1.237" }, [
    [start(), "reminds A"], [prompt(), "restores B, notice", using(B)], [prompt(), "resets", using(undefined)], [prompt(), "releases to A", using(A)]]],
  ["an edit is delivered once, and again after a rewind or /clear", using(A), [
    [start(), "reminds A"], [prompt(), "restores A, notice", EDITED], [prompt(), "", { holdsRestoration: true }],
    [prompt(), "restores A, notice", { holdsRestoration: false }], [start("clear"), "restores A, notice"]]],
  ["a compaction does not make Claude Code read an edit", using(A), [[start(), "reminds A"], [start("compact"), "restores A, notice", { ...EDITED, styles: [EDITED.chosen] }]]],
  ["what does not fit beside a restored text is left out", MISNAMED, [[start("compact"), "restores A, notice", { body: "x".repeat(9500), instructionFiles: ["/".repeat(500)] }]]],
  ["a new process reads an edit itself", { ...using(A), started: "1" }, [[start(), "reminds A"], [start("resume"), "reminds A", { ...EDITED, styles: [EDITED.chosen], started: "2" }]]],
  ["a file made since the start is restored, and an old one that a cd shows is not", using(A), [
    [start(), "reminds A"], [prompt(), "", { ...using(style("C")), changedAt: 1 }], [prompt(), "restores D, notice", { ...using(style("D")), changedAt: 2000 }]]],
  ["a misnamed style is restored until a switch, though the transcript shows Default", MISNAMED, [
    [start(), "restores A, notice"], [prompt(), ""], [prompt(), "", { recorded: "default" }], [prompt(), "releases to B", using(B)], [prompt(), ""]]],
  ["the host drops a start's repeat, so the prompt carries it, and the host itself ends our reset", MISNAMED, [
    [start(), "restores A, notice"], [prompt(), "resets", using(undefined)], [start("resume"), "restores A, notice", MISNAMED], [prompt(), "restores A, notice"],
    [prompt(), "resets", using(undefined)], [prompt(), "", using(B)]]],
  ["a restored text is not withdrawn for a style that we cannot find", MISNAMED, [[start(), "restores A, notice"], [prompt(), ""], [prompt(), "", { recorded: "x:y" }]]],
  ["a renamed style is restored, and a startup is a new process", { ...using(A), started: "1" }, [
    [start(), "reminds A"], [prompt(), "restores C, notice", { ...using({ ...A, name: "C" }), styles: [{ ...A, name: "C" }] }], [start(), "reminds C", { started: "2" }]]],
  ["a warning lets the call through", using({ ...A, rules: { write: [{ ...APPROVAL, action: "warn" }], reply: [] } }), [[tool(), "notice"]]],
  ["a style too long to restore gets one notice", MISNAMED, [[start(), "notice", { body: "x".repeat(10_000) }], [prompt(), "", { body: "x".repeat(10_000) }]]],
  ["a fork's inherited text is ended", using(undefined), [[start("fork"), ""], [prompt(), "resets", { holdsRestoration: true }]]],
  ["the transcript overrules the settings, until they change", using(A), [
    [start(), "reminds A"], [prompt(), ""], [tool(), "deny", { recorded: "B" }], [prompt(), "reminds B", { recorded: "B" }], [prompt(), ""],
    [tool(), "deny"], [start("clear"), "reminds B"], [tool(), "", using(undefined)]]],
  ["a switch in mid-turn is newer than the transcript", using(A), [[start(), "reminds A"], [prompt(), ""], [tool(), "deny", { ...using(B), recorded: "A" }]]],
  ["an unseen launch gets nothing until the transcript speaks", { ...MISNAMED, isLaunchHidden: true }, [
    [start(), ""], [prompt(), ""], [prompt(), "reminds B", { recorded: "B" }], [prompt(), ""]]],
  ["a style that we cannot find gets no other's rules", using(B), [[start(), "reminds B"], [prompt(), ""], [tool(), "", { recorded: "x:y" }]]],
  ["a pin overrules both", { ...using(A), pin: { style: B } }, [[start(), ""], [prompt(), ""], [tool(), "deny", { recorded: "A" }]]],
  ["a start that may yet get a pin leaves the restoring to the prompt", MISNAMED, [[start("resume"), "", { awaitsPin: true }], [prompt(), "restores A, notice"]]],
  ["a switch that a pin keeps out is explained once", { ...using(A), pin: { style: B } }, [[start(), ""], [prompt(), "notice", using(undefined)], [prompt(), ""]]],
  ["what the mod repeats is not said again", using(B), [[start(), "", { modReminds: true }], [reply, "", BROKE], [prompt(), "feeds back", { modReminds: true }]]],
  ["a subagent is reminded where the style asks", using(A), [[{ kind: "subagent" }, ""], [{ kind: "subagent" }, "reminds B", using(B)]]],
  ["a go-ahead answers a reply, and holds for its own turn alone", using(B), [
    [prompt("ok", "1"), ""], [tool("1"), "deny"], [prompt("ok", "2"), "", { hasReply: true }], [tool("2"), ""], [tool("unstored"), "deny"],
    [notice("3"), ""], [start("compact"), "reminds B"], [tool("3"), ""], [prompt("more", "4"), ""], [tool("4"), "deny"],
    [{ kind: "plan-approved", turn: "4" }, ""], [tool("4"), ""], [start("resume"), "reminds B"], [tool("4"), "deny"]]],
  ["a store that cannot be written is named", using(B), [[start(), "reminds B, notice", { storageProblem: "full" }], [tool(), "deny, notice", { storageProblem: "full" }]]],
  ["a break is fed back once, and a kept rule costs nothing", using(B), [
    [reply, "", BROKE], [notice("n"), ""], [prompt(), "feeds back, reminds B"], [prompt(), ""], [reply, "", KEPT], [prompt(), ""]]],
  ["feedback outlasts a compaction", using(B), [[reply, "", BROKE], [start("compact"), "reminds B"], [prompt(), "feeds back, reminds B"]]],
  ["a slip before a tool call is told at once, then seldom, and at once again in the next turn", using(B), [
    [narration, "", KEPT], ...slips(1, "feeds back"), ...slips(2), ...slips(1, "feeds back"), [narration, "", KEPT], ...slips(11),
    ...slips(1, "feeds back"), ...slips(60), [prompt(), ""], ...slips(1, "feeds back")]],
  ["only a turn's last message counts for its length", using(B), [[reply, "", BROKE], [reply, "", KEPT], [prompt(), ""]]],
  ["an empty message changes nothing", using(B), [[reply, "", BROKE], [reply, ""], [prompt(), "feeds back, reminds B"]]],
  ["a check that cannot finish is named once", using(B), [[reply, "notice", RAN_AWAY], [prompt(), ""], [reply, "", RAN_AWAY]]],
  ["feedback does not cross a switch", using(B), [[reply, "", BROKE], [prompt(), "", using(A)]]],
  ["after three breaks in a row the user is told once, and the model no more", using(B), [
    [reply, "", BROKE], [prompt(), "feeds back, reminds B"], [reply, "", BROKE], [prompt(), "feeds back, reminds B"],
    [reply, "notice", BROKE], [reply, "", BROKE], [prompt(), ""], ...slips(1), [reply, "", BROKE], [prompt(), ""],
    [reply, "", KEPT], [prompt(), ""], [reply, "", BROKE], [prompt(), "feeds back, reminds B"]]],
];

test.each(TABLE)("%s", (_, settings, rows) => {
  expect(play(settings, rows).said).toEqual(rows.map(([, said]) => said));
});

test("each turn counts once towards its style's share, also through compaction", () => {
  const rows = [
    [reply, "", BROKE],
    [reply, "", KEPT],
    [prompt()],
    [start("compact")],
    [reply, "", BROKE],
    [prompt()],
    [reply, "", RAN_AWAY],
  ];
  const { memory } = play(using(B), rows);
  expect([followedIn(memory, "B"), followedIn(memory, "A")]).toEqual([
    { followed: 1, turns: 2, unchecked: 1 },
    undefined,
  ]);
});

test("a short prompt keeps the earlier one's language, and only the last 30 lost files are named", () => {
  const instructionFiles = Array.from({ length: 31 }, (_, index) => `/${index}`);
  const rows = [[prompt(), "", { language: "fr" }], [prompt("ok")], [start("compact"), "", { instructionFiles }]];
  expect(play(using(A), rows).memory).toMatchObject({ promptLanguage: "fr", lostFiles: instructionFiles.slice(1) });
});

test("a process still holds the styles that it found at its start", () => {
  const { processMemory } = play(using(A), [[start()], [prompt(), "", { styles: [] }]]);
  expect([stillHolds(processMemory, "A"), stillHolds(processMemory, "C")]).toEqual([true, false]);
});

describe("a hook is idle", () => {
  const ALL = ["pre-tool-use", "post-tool-use", "post-tool-use-failure", "stop", "post-tool-batch", "subagent-start"];
  const confirmed = [[start()], [prompt()], [tool(), "", { recorded: "A" }]];
  test.each([
    ["at once, where no style has work for it", { ...using(A), styles: [A] }, [[start()]], ALL],
    [
      "at once under the mod's pin, which needs no transcript",
      { ...using(undefined), pin: { style: A } },
      [[start()]],
      ALL,
    ],
    ["the mod too, for one prompt", { ...using(A), flags: { prints: true } }, [[start()]], ["mod-wanted"]],
    ["but not for one that may inherit a pin", { ...using(A), flags: { prints: true } }, [[start("resume")]], []],
    ["never under a style that has", using(B), [[start()], [prompt()], [tool(), "", { recorded: "B" }]], []],
    ["not while another style could still be the one", using(A), [[start()], [prompt()], [tool()]], []],
    ["not while the settings name a style that the host has yet to load", using(B), confirmed, []],
    [
      "nor where an app may switch the style unseen",
      { ...using(A), flags: { isSteered: true } },
      [...confirmed, [prompt()]],
      [],
    ],
    ["once the transcript has borne the settings out", using(A), confirmed, ALL],
    [
      "for writes, only when it has in this turn",
      using(A),
      [...confirmed, [prompt(), "", { recorded: "A" }]],
      ALL.slice(2),
    ],
  ])("%s", (_, settings, rows, idle) => {
    const forEveryTool = play(settings, rows).idle.filter((entry) => !entry.includes("/"));
    // No style here has a rule on files, which is all that a failed command matters to.
    const always = ["post-tool-use-failure"];
    expect(new Set(forEveryTool)).toEqual(new Set([...idle, ...always]));
  });
});

test.each([
  [[[1]], true],
  [[[1, 10]], false],
  [[[2]], false],
  [[[11], [1, 10]], true],
  [[[1, 10], [12]], false],
  [[[1, 20], [5, 6], [21]], true],
])("reads of the lines %j make a whole one: %s", (parts, isWhole) => {
  expect(wholeReadsIn(parts.map(([first, last]) => ({ kind: "read", file: "/a:b", first, last })))).toEqual(
    isWhole ? ["/a:b"] : [],
  );
});

test.each([
  ["prompt A reply", "A"],
  ["A prompt A reply result B", "B"],
  ["prompt A reply result reset", "default"],
  ["prompt reply", "default"],
  ["A reset prompt reply", "default"],
  ["reply prompt", undefined],
  ["A reply", undefined],
  ["A prompt reply", undefined],
  ["result reply", undefined],
])("a transcript that ends in the lines %s records %s", (kinds, recorded) => {
  const lines = {
    prompt: { promptId: "t" },
    result: { promptId: "t", message: { content: [{ type: "tool_result" }] } },
    reply: { type: "assistant" },
    reset: { type: "attachment", attachment: { type: "output_style_instructions", style: null } },
    A: { type: "attachment", attachment: { type: "output_style", style: "A" } },
    B: { type: "attachment", attachment: { type: "output_style_instructions", style: { name: "B" } } },
  };
  const text = kinds.split(" ").map((kind) => `${JSON.stringify(lines[kind])}\n`);
  expect(latestTurnIn(Buffer.from(text.join("")), "t").loaded).toBe(recorded);
});
