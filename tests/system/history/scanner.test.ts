import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLines } from "../../../src/core/host/transcript-line.ts";
import { readLines } from "../../../src/core/host/transcript-skim.ts";
import { fromBatches } from "../../../src/core/usage/reply.ts";
import { addToTotals, noTotals } from "../../../src/core/usage/totals.ts";
import { contextOf } from "../../../src/system/context.ts";
import { currentUsage, loadOpenSession, openSessionPath } from "../../../src/system/history/open-session.ts";
import { readTranscript } from "../../../src/system/history/scan.ts";
import { sessionAt } from "../../../src/system/history/transcript-files.ts";
import { Box, DIST, rounds, SEED } from "../../support/box.ts";
import { Transcript } from "../../support/transcript.ts";

const box = new Box();
const path = box.path("p/s1.jsonl");
const session = sessionAt(path);
const context = contextOf(box.env, box.proj, DIST);
const stored = openSessionPath(context, session);
mkdirSync(session.folder);

const quoted = new Transcript().style("Decoy").reply(999_999).text;
const words = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.constantFrom(quoted, ']},"uuid":"x","timestamp":"', "a\nb\\", "z".repeat(3000)),
);
const step = fc.oneof(
  words.map((text) => (t) => t.prompt(text)),
  fc
    .tuple(
      fc.nat(5000),
      fc.option(fc.constantFrom("m1", "", `msg_${"a".repeat(24)}`), { nil: undefined, freq: 2 }),
      words,
    )
    .map(
      ([tokens, id, text]) =>
        (t) =>
          t.reply(tokens, { id, text, thinking: tokens >> 1 }),
    ),
  fc.tuple(fc.nat(5000), words).map(
    ([tokens, text]) =>
      (t) =>
        t.reply(tokens, {
          stop: null,
          block: { type: "tool_use", id: "t", input: { text, usage: { output_tokens: 7 }, type: "text" } },
        }),
  ),
  words.map(
    (text) => (t) => t.toolResult(text, { usage: { output_tokens: 888 }, list: [{ content: [] }], uuid: "inner" }),
  ),
  fc.constantFrom("Concise", "Brève", null).map((name) => (t) => t.style(name)),
  fc.constantFrom("Concise", 'Q"é').map((style) => (t) => t.attach({ type: "output_style", style })),
  words.map((text) => (t) => t.progress({ type: "bash_progress", output: text })),
  words.map((text) => (t) => t.progress({ message: { type: "user", message: { content: text } } })),
  fc.nat(5000).map((tokens) => (t) => t.progress({ message: JSON.parse(t.fork("x").reply(tokens).lines.at(-1)) })),
  words.map((text) => (t) => t.raw({ type: "file-history-snapshot", snapshot: { [text]: {} } })),
  fc.constantFrom("/srv/é", "/srv/a").map((cwd) => (t) => Object.assign(t, { cwd })),
  words.map((text) => (t) => t.raw({ type: "api-request", params: { a: [{ text }] } })),
  fc.constant((t) => t.raw({ type: "cost-state", totalCostUSD: 1.5, modelUsage: {} })),
  fc
    .nat()
    .map((back) => (t) => Object.assign(t, { leaf: JSON.parse(t.lines[back % t.lines.length] ?? "{}").uuid ?? null })),
  fc.constantFrom("2.1.358", "2.1.237", "1.0.9").map((version) => (t) => Object.assign(t, { version })),
  fc.boolean().map((sidechain) => (t) => Object.assign(t, { sidechain })),
);

const reversedKeys = (_, value) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).reverse())
    : value;
const DAMAGE = [
  (line) => `${JSON.stringify(JSON.parse(line), reversedKeys)}\n`,
  (line) => `${JSON.stringify(JSON.parse(line), null, 1).replaceAll("\n", "")}\n`,
  (line) => `${line}\r\n`,
  (line) => `${line}\n\n`,
  (line) => `${line}\n${line}\n`,
  (line, at) => line.slice(0, at % (line.length + 1)),
  (line, at) => `${line.slice(0, at % line.length)}\n`,
  (line) =>
    Buffer.from(
      `${Buffer.from(line)
        .toString("latin1")
        .replace(/"(text|content|id)":"/, "$&\xff\xc3")}\n`,
      "latin1",
    ),
];

const transcriptBytes = fc
  .tuple(fc.array(step, { maxLength: 40, size: "max" }), fc.infiniteStream(fc.nat()))
  .map(([steps, numbers]) => {
    const transcript = new Transcript();
    let serial = 0;
    transcript.newId = () => `id-${serial++}`;
    for (const apply of steps) apply(transcript);
    const { lines } = transcript;
    const next = () => numbers.next().value;
    if (lines.length > 2 && next() % 3 === 0) lines.unshift(...lines.splice(next() % lines.length, 1));
    return Buffer.concat(lines.map((line) => Buffer.from(DAMAGE[next() % 30]?.(line, next()) ?? `${line}\n`)));
  });

test("skimming a line gives what parsing it does", () => {
  fc.assert(
    fc.property(transcriptBytes, (bytes) => {
      for (let start = 0, end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
        const line = bytes.subarray(start, end);
        const [skimmed, parsed] = [readLines(line), parseLines(line.toString())];
        // Damage in the middle of what is skipped goes unseen. Nothing that counts may be inside.
        const isSkipped = skimmed.length === 1 && skimmed[0].kind === "other";
        if (isSkipped && parsed.some(({ kind }) => kind === "unreadable"))
          expect(parsed.filter(({ kind }) => !/other|unreadable/.test(kind))).toEqual([]);
        else expect(skimmed).toEqual(parsed);
      }
    }),
    { seed: SEED, numRuns: rounds(500) },
  );
});

test("tool results and progress are not parsed, and a reply that is glued to a torn one is still read", () => {
  const transcript = new Transcript().prompt().reply(5).toolResult("out").progress({ type: "hook_progress", a: "out" });
  const [, reply, ...skipped] = transcript.lines;
  const kindsIn = (text) => readLines(Buffer.from(text)).map(({ kind }) => kind);
  for (const line of skipped) {
    expect(kindsIn(line.replace('"out"', "not JSON"))).toEqual(["other"]);
    for (let cut = 1; cut < line.length; cut++) expect(kindsIn(line.slice(0, cut) + reply)).toContain("reply");
  }
});

/** What the statusline shows after it has read on, and what it has stored by then. */
function readOn(deadline?: number) {
  const { main, subagent, styles, caughtUp } = currentUsage(context, path, undefined, deadline);
  const [{ replies, unreadableLines }] = loadOpenSession(
    readFileSync(stored),
    "s1.open.jsonl",
    session.folder,
  ).sessions;
  return { main, subagent, styles, replies, unreadableLines, caughtUp };
}

function wholeScan() {
  const { replies, unreadableLines } = readTranscript(path);
  const { main, subagent, styles } = addToTotals(noTotals(), fromBatches(replies));
  return { main, subagent, styles, replies, unreadableLines, caughtUp: true };
}

test("growing a file in any pieces equals one scan", () => {
  // A long beginning puts what the later lines refer to among the older lines of the stored file.
  const beginning = fc.constantFrom(0, 0, 200).map((turns) => {
    let serial = 0;
    const transcript = Object.assign(new Transcript(), { newId: () => `id-${serial++}` });
    return Buffer.from(transcript.turns("Concise", ...Array(turns).fill(3)).text);
  });
  fc.assert(
    fc.property(beginning, transcriptBytes, fc.array(fc.nat(), { maxLength: 8 }), (first, bytes, cuts) => {
      rmSync(stored, { force: true });
      writeFileSync(path, `\n${first}`);
      readOn();
      let written = 0;
      for (const end of [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]) {
        appendFileSync(path, bytes.subarray(written, end));
        written = end;
        readOn();
      }
      expect(readOn()).toEqual(wholeScan());
    }),
    { seed: SEED, numRuns: rounds(200) },
  );
});

test("a scan that runs out of time goes on where it stopped", () => {
  rmSync(stored, { force: true });
  writeFileSync(path, new Transcript().turns("Concise", ...Array(3000).fill(2)).text);
  let reached = readOn(0);
  expect(reached.caughtUp).toBe(false);
  while (!reached.caughtUp) reached = readOn(0);
  expect(reached).toEqual(wholeScan());
});

test("a slow run that stores last what it read first loses nothing", () => {
  rmSync(stored, { force: true });
  const transcript = new Transcript().turns("Concise", 1, 2);
  writeFileSync(path, transcript.text);
  readOn();
  const slow = readFileSync(stored);
  writeFileSync(path, transcript.turns(undefined, ...Array(80).fill(4)).text);
  readOn();
  writeFileSync(stored, slow);
  expect(readOn()).toEqual(wholeScan());
});
