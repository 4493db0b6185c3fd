import { expect, test } from "vitest";
import { pinnedMark, unpinnedMark } from "../../../src/core/host/context-marks.ts";
import { turnsIn } from "../../../src/system/history/turns.ts";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const turnsOf = (transcript, text = transcript.text) => [
  ...turnsIn(new Box({ [transcript.path]: text }).path(transcript.path)),
];
const TOOL = { stop: "tool_use", block: { type: "tool_use", id: "t", input: {} } };
const note = (mark, text = "") => ({ type: "plugin_note", plugin: "onstyle", content: [`${mark}\nwords\n\n${text}`] });
const instructions = (name, prompt) => ({ type: "output_style_instructions", style: { name, prompt } });
const altered = (transcript, name) =>
  transcript.add({ attachment: instructions(name, ""), type: "attachment" }, { textRewritten: { leftOut: true } });
const compact = (transcript) => transcript.add({ type: "system", subtype: "compact_boundary" });

test("a turn has its prompt, its hooks' words and its last message", () => {
  const transcript = new Transcript().prompt("première").style("Concise");
  transcript.attach({ type: "hook_additional_context", content: ["feedback"] });
  transcript.reply(1, { text: "on the way" }).reply(1, TOOL).toolResult("x");
  transcript.reply(1, { id: "m", text: "one" }).reply(1, { id: "m", text: "two" });
  compact(transcript.prompt("unanswered"))
    .prompt([{ type: "image" }, { type: "text", text: "see" }])
    .reply(1, TOOL);
  const expected = [
    { index: 1, prompt: "première", contexts: ["feedback"], reply: "one\ntwo", style: "Concise", finished: true },
    { index: 2, prompt: "see", promptHasImage: true, reply: "", finished: false, afterCompaction: true },
  ];
  expect(turnsOf(transcript)).toMatchObject(expected);
  expect(turnsOf(transcript, `${transcript.text.replace("\n", "\n\0\0")}${transcript.text.trim()}`)).toMatchObject(
    expected,
  );
  const keys = (of) => turnsOf(of).map(({ key }) => key);
  expect(keys(transcript.fork("b"))).toEqual(keys(transcript));
});

test("a turn has every message, with or without stop reasons", () => {
  const id = "msg_000000000000000000000000";
  for (const [version, calls, ends] of [
    ["2.1.358", "tool_use", "end_turn"],
    ["2.0.70", null, null],
  ]) {
    const transcript = Object.assign(new Transcript(), { version }).prompt();
    transcript.reply(1, { id, text: "one", stop: null }).progress({ type: "hook_progress" });
    transcript.reply(1, { ...TOOL, id, stop: calls }).toolResult("x");
    transcript.reply(1, { text: "two", stop: ends }).reply(1, { text: "three", stop: ends });
    expect(turnsOf(transcript)[0].messages).toMatchObject([
      { kind: "narration", text: "one" },
      { kind: "aside", text: "two" },
      { kind: "reply", text: "three" },
    ]);
  }
});

test("a reply is credited to a pin, and to no style whose text a mod changed", async () => {
  const transcript = new Transcript().turns("Concise", 1);
  const turn = () => transcript.prompt().attach({ type: "output_style", style: "Concise" }).reply(1);
  altered(transcript.attach(note(pinnedMark("Terse"), "Be terse.")), "Concise");
  turn();
  transcript.attach(note(pinnedMark("default")));
  turn();
  transcript.attach(note(unpinnedMark("Concise"), "rules"));
  turn();
  transcript.attach({ type: "attachment_answer", row: instructions(), leftOut: true, askedOf: ["other@1"] });
  turn();
  altered(compact(transcript.attach(note(pinnedMark("Terse")))), "Concise");
  turn();
  compact(transcript).style("Concise");
  turn();
  const styles = ["Concise", "Terse", "default", "Concise", "unknown", "unknown", "Concise"];
  expect(turnsOf(transcript).map(({ style }) => style)).toEqual(styles);
  const report = await new Box(filesOf(transcript)).json(["report"]);
  expect(Object.fromEntries(report.styles.map(({ name, turns }) => [name, turns]))).toEqual({
    Concise: 3,
    unknown: 2,
    Terse: 1,
    default: 1,
  });
});

test("a style's version follows its text, back to an earlier one too", () => {
  const transcript = new Transcript();
  for (const text of ["first", "second", "first\n"])
    transcript.prompt().attach(instructions("Mine", text)).attach({ type: "output_style", style: "Mine" }).reply(1);
  transcript.attach(note(pinnedMark("Mine"), "second")).turns(undefined, 1);
  const [first, second, ...rest] = turnsOf(transcript).map(({ version }) => version);
  expect(first).not.toBe(second);
  expect(rest).toEqual([first, second]);
});
