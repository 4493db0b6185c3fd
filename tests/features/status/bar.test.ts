import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Box, launcher } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

test("the tmux segment starts Node only when something has changed", async () => {
  const host = spawn("sleep", ["60"]);
  onTestFinished(() => void host.kill());
  const transcript = new Transcript().turns("it's #1", 100);
  const box = new Box(filesOf(transcript));
  rmSync(box.path("bin/node"));
  symlinkSync(process.execPath, box.path("bin/real"));
  box.write({ "bin/node": `#!/bin/sh\necho >>${box.path("starts")}\nexec real "$@"\n` });
  const env = { TMUX: `${box.root}/socket,77,0`, TMUX_PANE: "%3", CLAUDE_PID: String(host.pid) };
  const bar = async (...args) => {
    box.write({ starts: "" });
    const { stdout } = await box.run(launcher("tmux-status", "%3", ...args), { env: { TMUX: env.TMUX } });
    return [stdout, box.read("starts") ? "node" : "shell"];
  };
  const settles = (text) => expect.poll(bar, { timeout: 20_000, interval: 300 }).toEqual([text, "shell"]);

  await settles("");
  const payload = { transcript_path: box.path(transcript.path), output_style: { name: "it's #1" } };
  await box.run(launcher("statusline"), { env, input: JSON.stringify(payload) });
  expect(await bar()).toEqual(["it's ##1 | out 100\n", "node"]);
  await settles("it's ##1 | out 100\n");
  expect(await bar("--segments", "tokens")).toEqual(["out 100\n", "node"]);
  await settles("it's ##1 | out 100\n");

  box.write(filesOf(transcript.turns(undefined, 5)));
  expect(await bar()).toEqual(["it's ##1 | out 105\n", "node"]);
  await settles("it's ##1 | out 105\n");
  host.kill();
  await once(host, "exit");
  expect(await bar()).toEqual(["", "node"]);
});

test("a `claude -p` that a tool call starts does not take over the pane", async () => {
  const [own, inner] = [new Transcript("own").turns("Concise", 100), new Transcript("inner").turns("Learning", 5)];
  const box = new Box(filesOf(own, inner));
  const env = { TMUX: `${box.root}/socket,77,0`, TMUX_PANE: "%3", CLAUDE_PID: String(process.pid) };
  const start = ({ id, path }, CLAUDE_CODE_ENTRYPOINT) =>
    box.hook(
      "session-start",
      { session_id: id, transcript_path: box.path(path) },
      { env: { ...env, CLAUDE_CODE_ENTRYPOINT } },
    );
  await start(own, "cli");
  await start(inner, "sdk-cli");
  expect(await box.json(["tmux", "status", "%3"], { env })).toMatchObject({ style: "Concise", outputTokens: 100 });
});
