import { expect, test } from "vitest";
import { parseRules } from "../../../src/core/style/rules-schema.ts";
import { heldToRules, textsOfRun } from "../../../src/features/compare/texts.ts";
import { Box } from "../../support/box.ts";
import { PLAIN_PROJECT } from "../../support/context.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

test("a run's narration counts against its own turn", async () => {
  const session = new Transcript("s").prompt().reply(9, { text: "One." }).prompt();
  const files = filesOf(
    session.reply(9, { text: "Let me look.", stop: "tool_use" }).toolResult("ok").reply(9, { text: "Two." }),
  );
  const box = new Box(files);
  const replies = ["One.", "Two."];
  const texts = await textsOfRun(
    replies,
    Object.keys(files).map((path) => box.path(path)),
    PLAIN_PROJECT,
  );
  const arms = [{ label: "a" }, { label: "b", replyRules: parseRules([{ reply: { avoid: "Let me" } }]).reply }];
  expect(await heldToRules(texts, [], { arms })).toEqual({
    followed: { b: [true, false] },
    broken: { b: ['avoid: used "Let me"'] },
  });
});

test("a run that was saved without its comments is unchecked under a rule on them", async () => {
  const arms = [{ label: "a" }, { label: "b", replyRules: parseRules([{ comment: { no: "emoji" } }]).written }];
  const scored = (words) => heldToRules({ replies: ["One."], words }, [], { arms });
  expect(await scored({ reply: 1, comment: 9 })).toMatchObject({ followed: { b: [] }, unchecked: { b: 1 } });
  expect(await scored({ reply: 1 })).toMatchObject({ followed: { b: [true] }, unchecked: undefined });
});
