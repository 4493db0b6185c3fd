import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { rounds, SEED } from "../support/box.ts";
import { hostBox, hostHas } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";
import { describeMoves, movesFor, STYLE_FILES } from "../support/style-moves.ts";

/** The style that a model would take from a request: the last one that it is given, unless that was withdrawn. */
function styleSentIn(request) {
  const last = request.match(/BODY_\w+|(Pinned output style|style unpinned): "default"|style was reset to/g)?.at(-1);
  return last?.startsWith("BODY_") ? last.slice("BODY_".length) : "default";
}

test.runIf(hostHas("anyCase")).each(Array.from({ length: rounds(2) }, (_, round) => SEED * 1000 + round))(
  "the model is sent the style that the statusline and history name, through the moves of seed %i",
  async (seed) => {
    const { box, converse } = await hostBox(STYLE_FILES);
    const ids = [randomUUID()];
    const start = (...args) => converse(["--allowedTools", "Bash", ...args]);
    let claude = start("--session-id", ids[0]);
    const restart = async (...args) => {
      await claude.end();
      claude = start(...args);
    };
    const moves = movesFor(seed, 22);
    for (const [at, { kind, word, session, style }] of moves.entries()) {
      const story = describeMoves(moves.slice(0, at + 1));
      if (kind === "resume") await restart("--resume", ids[session]);
      else if (kind === "fork") await restart("--resume", ids[moves[at - 1].session], "--fork-session");
      else if (kind === "reload") await claude.say("/reload-plugins");
      else if (kind === "cd") await claude.say(scripted({ calls: [{ name: "Bash", input: { command: "cd sub" } }] }));
      else if (kind !== "prompt") await claude.say(`/${kind} ${word ?? ""}`.trim());
      if (kind !== "prompt") continue;

      expect(styleSentIn(await claude.say("next")), story).toBe(style);
      ids[session] = claude.sessionId();
      const [project] = readdirSync(box.path("home/.claude/projects"));
      const transcript_path = box.path(`home/.claude/projects/${project}/${ids[session]}.jsonl`);
      const shown = () => box.json(["statusline"], { input: JSON.stringify({ transcript_path, cwd: box.proj }) });
      await expect.poll(shown, { timeout: 10_000, message: story }).toMatchObject({ style });
    }
    await claude.end();
  },
);
