import { expect, test } from "vitest";
import { hookInputOf } from "../../../src/core/host/hook.ts";
import { parseLines, textIn } from "../../../src/core/host/transcript-line.ts";
import { Transcript } from "../../support/transcript.ts";

test.each([
  ["ok", "ok", "ok"],
  ["<ide_opened_file>The user opened a.ts</ide_opened_file>\nok", "ok", "ok"],
  ["<ide_selection>x <b> y</ide_selection>ok", "ok", "ok"],
  ['Pourquoi ?\n<pasted_content id="1">a log</pasted_content id="1">', "Pourquoi ?", "Pourquoi ?\na log"],
  ['<pasted_content id="1">ok</pasted_content id="1">', "", "ok"],
  ['<pasted_content id="1">a</pasted_content id="2">ok</pasted_content id="1">', "", 'a</pasted_content id="2">ok'],
  ["why is <ide_selection> sent?", "why is <ide_selection> sent?", "why is <ide_selection> sent?"],
  ['ok\n<teammate-message teammate_id="a">no</teammate-message>', "ok", "ok"],
  ['<agent-message from="a1">\nok\n</agent-message>', undefined, undefined],
  ['<teammate-message teammate_id="a">ok</teammate-message>', undefined, undefined],
  ["<task-notification>done</task-notification>\nRead its output.", undefined, undefined],
  ["<ide_opened_file>a.ts</ide_opened_file>", undefined, undefined],
])("hooks, turns and replay agree on the user's part of %j", (prompt, typed, withPastes) => {
  expect(hookInputOf({ prompt }).prompt).toBe(typed);
  const [text] = new Transcript().prompt(prompt).lines;
  const [line] = parseLines(text);
  expect(line.kind).toBe(typed === undefined ? "other" : "prompt");
  expect(textIn(text, line.uuid)).toMatchObject({ texts: withPastes ? [withPastes] : [], typed: typed ?? "" });
});
