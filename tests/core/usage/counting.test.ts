import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const ID = "0a1b2c3d-0000-4000-8000-000000000001";
const totalOf = async (files) => (await new Box(files).json(["report"])).total;
const statusOf = (transcript, text = transcript.text) => {
  const box = new Box({ [transcript.path]: text });
  return box.json(["statusline"], { input: JSON.stringify({ transcript_path: box.path(transcript.path) }) });
};
const TOOL = { stop: "tool_use", block: { type: "tool_use", id: "t", input: {} } };

test.concurrent.each(["chatcmpl-0", "", "msg_01SameForEveryResponse00"])(
  "a gateway gives every reply the id %j",
  async (id) => {
    const first = new Transcript("a")
      .prompt()
      .reply(200, { id })
      .reply(200, { id, ...TOOL })
      .toolResult("x");
    // The second of two parallel calls is still that response.
    first
      .reply(200, { id, ...TOOL })
      .toolResult("y")
      .reply(30, { id })
      .prompt()
      .reply(4, { id });
    const fork = first.fork("b").prompt().reply(1000, { id });
    const other = new Transcript("c").prompt().reply(50_000, { id });
    expect(await totalOf(filesOf(first, fork, other))).toMatchObject({ outputTokens: 51_234, turns: 4, sessions: 3 });
  },
);

test.concurrent.each(["x", "msg_01SameForEveryResponse00"])(
  "replies that are alike in a gateway's id %j and in their counts are still apart",
  async (id) => {
    const session = (name) => new Transcript(name).prompt().reply(5, { id }).prompt().reply(5, { id });
    expect(await totalOf(filesOf(session("a"), session("b")))).toMatchObject({ outputTokens: 20, turns: 4 });
  },
);

test.concurrent("an id that looks like the API's is a new reply in a later turn, and a copy at its old time", async () => {
  const id = "msg_01SameForEveryResponse00";
  const transcript = new Transcript().prompt().reply(5, { id });
  Object.assign(transcript, { clock: transcript.clock - 2000 })
    .prompt()
    .reply(5, { id });
  expect(await totalOf(filesOf(transcript.prompt().reply(5, { id })))).toMatchObject({ outputTokens: 10, turns: 2 });
});

test.concurrent.each([
  ["padding before a reply", (lines) => lines.with(3, "\0".repeat(512) + lines[3])],
  ["padding in place of a prompt", (lines) => lines.toSpliced(2, 2, "\0".repeat(512) + lines[3])],
  ["a torn prompt that runs into its reply", (lines) => lines.toSpliced(2, 2, lines[2].slice(0, 90) + lines[3])],
  ["a torn prompt on a line of its own", (lines) => lines.with(2, lines[2].slice(0, 90))],
  ["a lost line end", (lines) => lines.toSpliced(1, 2, lines[1] + lines[2])],
  ["history that is appended again", (lines) => [...lines.slice(0, 4), ...lines]],
])("%s changes no count", async (_, damage) => {
  const transcript = new Transcript().turns(undefined, 200, 100, 300);
  const text = `${damage(transcript.lines).join("\n")}\n`;
  expect(await totalOf({ [transcript.path]: text })).toMatchObject({ outputTokens: 600, turns: 3 });
  expect(await statusOf(transcript, text)).toMatchObject({ outputTokens: 600, tokensPerTurn: 200 });
});

test.concurrent("a turn that goes on after its history was appended again is one turn", async () => {
  const transcript = new Transcript().prompt().reply(10, TOOL).toolResult("x");
  transcript.lines.push(...transcript.lines);
  expect(await totalOf(filesOf(transcript.reply(5)))).toMatchObject({ outputTokens: 15, turns: 1 });
});

test.concurrent.each([".sync-conflict-20261001-ABCDEFG", " (conflicted copy)", "-LAPTOP"])(
  "the conflict copy %j is the same session, with whatever only it holds",
  async (suffix) => {
    const original = new Transcript(ID).prompt().reply(10, TOOL).toolResult("x");
    const copy = original.fork(ID).reply(200).turns(undefined, 3000);
    const files = { ...filesOf(original.reply(1)), [copy.path.replace(".jsonl", `${suffix}.jsonl`)]: copy.text };
    expect(await totalOf(files)).toMatchObject({ outputTokens: 3211, turns: 2, sessions: 1 });
  },
);

test.concurrent("an advisor's output counts once, under no style", async () => {
  const advice = JSON.stringify([
    { type: "message", output_tokens: 90 },
    { type: "advisor_message", model: "big", output_tokens: 7000 },
  ]);
  const id = "msg_01AAAAAAAAAAAAAAAAAAAAAA";
  const transcript = new Transcript().turns(undefined, 10).reply(490, { id }).reply(490, { id });
  transcript.lines = transcript.lines.map((line) =>
    line.includes(id) ? line.replace('"iterations":[]', `"iterations":${advice}`) : line,
  );
  expect(await new Box(filesOf(transcript, transcript.fork("b"))).json(["report"])).toMatchObject({
    total: { outputTokens: 7500 },
    styles: [{ outputTokens: 500 }],
  });
  expect(await statusOf(transcript)).toMatchObject({
    outputTokens: 500,
    advisorOutputTokens: 7000,
    subagentOutputTokens: 0,
  });
});

test.concurrent.each([
  ["final counts", new Transcript().turns(undefined, 10, 30), 40, false],
  ["no usage at all", new Transcript().turns(undefined, 0, 0), null, true],
  ["no usage for one reply", new Transcript().turns(undefined, 0, 30), 30, true],
  ["an interrupted reply", new Transcript().turns(undefined, 30).prompt().reply(1, { stop: null }), 31, true],
  ["an old host's placeholders", Object.assign(new Transcript(), { version: "2.1.42" }).turns(undefined, 2), 2, true],
])("the statusline's total with %s", async (_, transcript, outputTokens, lowerBound) => {
  expect(await statusOf(transcript)).toMatchObject({ outputTokens, lowerBound });
});
