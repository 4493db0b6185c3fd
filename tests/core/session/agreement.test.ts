import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { pinLaunch } from "../../../src/features/manage/pin.ts";
import { statusline } from "../../../src/features/status/statusline.ts";
import { paneStatus } from "../../../src/features/status/tmux-segment.ts";
import { readTranscript } from "../../../src/system/history/scan.ts";
import { Box, rounds, SEED } from "../../support/box.ts";
import { PretendClaude } from "../../support/pretend-claude.ts";
import { describeMoves, movesFor, STYLE_FILES } from "../../support/style-moves.ts";

async function launched() {
  const box = new Box(STYLE_FILES);
  await box.onstyle(["install", "--link"]);
  const host = spawn("sleep", ["600"]);
  onTestFinished(() => void host.kill());
  return { box, claude: await new PretendClaude(box, host.pid).launch() };
}

const coming = ({ next, style, pinned }) => [next ?? style, pinned];

/** What each part of onstyle takes the session's style to be. */
async function answersOf(claude) {
  const { context, payload, setting, cwd } = claude;
  const values = { ...payload, version: "2.1.358", output_style: { name: setting } };
  const write = { tool_name: "Write", tool_input: { file_path: `${context.cwd}/new.txt` } };
  const { text } = await claude.emit("command.run", { command: "onstyle:style", args: "" });
  return {
    hooks: /Alpha|Beta|Gamma/.exec(await claude.hook("pre-tool-use", write))?.[0] ?? "default",
    mod: [/The style is "(\w+)"/.exec(text)[1].replace("Default", "default"), text.includes("it is pinned")],
    statusline: coming(JSON.parse(await statusline(context, { values }, { json: true }))),
    bar: coming(await paneStatus({ ...context, env: { TMUX: context.env.TMUX }, cwd }, "%1")),
  };
}

test.each(Array.from({ length: rounds(12) }, (_, round) => SEED * 1000 + round))(
  "every part agrees on the style, through the moves of seed %i",
  async (seed) => {
    const { box, claude } = await launched();
    const moves = movesFor(seed, 40);
    for (const [at, move] of moves.entries()) {
      const { kind, style, isPinned } = move;
      const story = describeMoves(moves.slice(0, at + 1));
      await claude.make(move);
      const both = [style, isPinned];
      expect(await answersOf(claude), story).toEqual({ hooks: style, mod: both, statusline: both, bar: both });
      if (kind !== "prompt") continue;
      expect(readTranscript(claude.payload.transcript_path).replies.at(-1).style, story).toBe(style);
    }

    const { session_id } = claude.payload;
    const { style } = moves.at(-1);
    const env = { ...claude.context.env, CLAUDE_CODE_SESSION_ID: session_id };
    expect((await box.json(["why"], { env })).style).toBe(style);
    expect((await pinLaunch(claude.context, undefined, ["--resume", session_id])).name).toBe(style);
  },
);

test("a pin survives an answer that comes too late, and the /clear after it", async () => {
  const { claude } = await launched();
  await claude.make({ kind: "style", word: "Beta" });
  claude.isSlow = true;
  for (const kind of ["prompt", "clear", "prompt"]) await claude.make({ kind });
  expect(readTranscript(claude.payload.transcript_path).replies).toMatchObject([{ style: "Beta" }]);
  claude.isSlow = false;
  expect(await answersOf(claude)).toMatchObject({ hooks: "Beta", mod: ["Beta", true], statusline: ["Beta", true] });
});
