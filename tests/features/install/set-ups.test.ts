import { rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { hookCommand } from "../../../src/core/host/registration.ts";
import { Box, cli, styleFile } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const permits = async (command) => (await new Box().sh(command)).status === 0;
const AS_USER = "setpriv --reuid 4242 --regid 4242 --clear-groups";
const ON_ANOTHER_MACHINE = "unshare -upf --mount-proc";
const onstyle = cli().join(" ");

test("a Node that was replaced in place by an old one lets no call through", async () => {
  const box = new Box({
    "home/.claude/settings.json": { outputStyle: "Guard" },
    "home/.claude/output-styles/Guard.md": styleFile('rules:\n  - { create: "**", require: approval }'),
    "old.cjs": "delete process.getBuiltinModule;",
  });
  await box.onstyle(["install"]);
  box.write({
    "old/node": `#!/bin/sh\nexec ${process.execPath} -r ${box.path("old.cjs")} "$@"\n`,
    "home/.claude/onstyle/current/node-path": `${box.path("old/node")}\n`,
  });
  utimesSync(box.path("home/.claude/onstyle/current/node-path"), 1000, 1000);
  const input = JSON.stringify({ cwd: box.proj, tool_name: "Write", tool_input: { file_path: "new.txt" } });
  expect((await box.sh(hookCommand("pre-tool-use"), { input })).stdout).toContain('"deny"');
});

test.runIf(await permits(`${AS_USER} ${onstyle} --version`))(
  "a report under sudo leaves the history the user's",
  async () => {
    const box = new Box(filesOf(new Transcript().turns(undefined, 100)));
    await box.sh("chmod a+x .. ../.. && chown -R 4242:4242 ~");
    await box.onstyle(["report"]);
    rmSync(box.path("home/.claude/projects"), { recursive: true });
    expect(JSON.parse((await box.sh(`${AS_USER} ${onstyle} report --json`)).stdout).total.outputTokens).toBe(100);
  },
);

test.runIf(await permits("unshare -U true"))("a read-only skills folder does not fail the install", async () => {
  const box = new Box({ "home/.claude/skills/other": "" });
  const { status } = await box.sh(`chmod 500 ~/.claude/skills && unshare -U ${onstyle} install`);
  expect([status, box.read("home/.claude/settings.json")]).toEqual([0, expect.stringContaining("SessionStart")]);
});

test.runIf(await permits(`${ON_ANOTHER_MACHINE} hostname b`))(
  "machines that share a home keep their own bars",
  async () => {
    const [here, there] = [new Transcript("a").turns(undefined, 400), new Transcript("b").turns(undefined, 70)];
    const box = new Box(filesOf(here, there));
    const env = { TMUX: `${box.root}/socket,1,0`, TMUX_PANE: "%0", CLAUDE_PID: String(process.pid) };
    const drawing = ({ path }) => ({ env, input: JSON.stringify({ transcript_path: box.path(path) }) });
    await box.onstyle(["statusline"], drawing(here));
    await box.sh(`${ON_ANOTHER_MACHINE} sh -c 'hostname b; CLAUDE_PID=$$ ${onstyle} statusline; :'`, drawing(there));
    expect((await box.onstyle(["tmux", "status", "%0"], { env })).stdout).toBe("Default | out 400\n");
  },
);
