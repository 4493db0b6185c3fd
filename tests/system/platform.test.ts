import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { parseFlags } from "../../src/core/host/flags.ts";
import { argumentsOf, startOf } from "../../src/system/platform.ts";
import { Box, cli, DIST, styleFile } from "../support/box.ts";

// The second case takes the path that macOS takes, through this machine's ps.
test.each([process.platform, "darwin"])("on %s, a running process gives its flags and its start", async (platform) => {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  const settings =
    '{"outputStyle":"Terse ops","hooks":{"Stop":[{"command":"set -- stop --plugin;  x --safe-mode {y}"}]}}';
  const box = new Box({ "proj/my -x plugins/a": "" });
  const child = spawn(process.execPath, [
    "-e",
    "setTimeout(Date,6e5)",
    "x",
    "--settings",
    settings,
    "a prompt",
    "--plugin-dir=my -x plugins",
    "another prompt",
    "--bare",
  ]);
  await once(child, "spawn");
  Object.defineProperty(process, "platform", { value: platform });
  onTestFinished(() => {
    Object.defineProperty(process, "platform", real);
    child.kill();
  });
  expect(parseFlags(argumentsOf(child.pid, box.proj))).toMatchObject({
    settings,
    pluginDirs: ["my -x plugins"],
    // After a prompt, ps cannot tell it from a word of that prompt.
    bare: platform === "linux",
    safeMode: false,
  });
  expect(startOf(child.pid)).toBeDefined();
  child.kill();
  await once(child, "exit");
  expect(startOf(child.pid)).toBeUndefined();
});

const USER = "home/.claude/settings.json";

test("on macOS a write rule holds for a name in another case, or with its accents encoded apart", async () => {
  const box = new Box({
    [USER]: { outputStyle: "Guard" },
    "home/.claude/output-styles/Guard.md": styleFile('rules:\n  - { create: "café/**", require: approval }'),
    "mac.cjs": 'Object.defineProperty(process, "platform", { value: "darwin" });',
  });
  const isDenied = async (path, ...options) => {
    const input = JSON.stringify({ cwd: box.proj, tool_name: "Write", tool_input: { file_path: path } });
    const { stdout } = await box.run(["node", ...options, `${DIST}/hook.cjs`, "pre-tool-use"], { input });
    return stdout.includes('"deny"');
  };
  for (const path of ["CAFÉ/a", "café/a".normalize("NFD"), `${box.root}/PROJ/café/a`])
    expect(await isDenied(path, "-r", box.path("mac.cjs")), path).toBe(true);
  expect(await isDenied("CAFÉ/a")).toBe(false);
});

test("on macOS a process's start is the same from any time zone", () => {
  const { platform, env } = process;
  const zone = env.TZ ?? "UTC";
  onTestFinished(() => {
    Object.defineProperty(process, "platform", { value: platform });
    env.TZ = zone;
  });
  Object.defineProperty(process, "platform", { value: "darwin" });
  const [east, west] = ["JST-9", "PST8"].map((TZ) => Object.assign(env, { TZ }) && startOf(process.pid));
  expect([east, west]).toEqual([expect.stringMatching(/\d:\d\d/), east]);
});

test("why names a look-alike key, and Claude Code's own language setting", async () => {
  const box = new Box({ [USER]: { activeOutputStyle: "Concise", language: "French" } });
  const { problems, notes } = JSON.parse((await box.run(cli("why", "--json"))).stdout);
  expect([...problems, ...notes].map(({ code }) => code)).toEqual(["look-alike-key", "language-setting"]);
});
