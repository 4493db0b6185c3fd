import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { parseFlags } from "../../src/claude/launch.ts";
import { argumentsOf, startOf } from "../../src/claude/process.ts";

// The second case takes the path that macOS takes, through this machine's ps.
test.each([process.platform, "darwin"])("on %s, a running process gives its flags and its start", async (platform) => {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  const settings = '{"outputStyle":"Terse ops"}';
  const child = spawn(process.execPath, [
    "-e",
    "setTimeout(Date,6e5)",
    "x",
    "--settings",
    settings,
    "a prompt",
    "--plugin-dir=/p",
    "--bare",
  ]);
  await once(child, "spawn");
  Object.defineProperty(process, "platform", { value: platform });
  onTestFinished(() => {
    Object.defineProperty(process, "platform", real);
    child.kill();
  });
  expect(parseFlags(argumentsOf(child.pid))).toMatchObject({ settings, pluginDirs: ["/p"], bare: true });
  expect(startOf(child.pid)).toBeDefined();
  child.kill();
  await once(child, "exit");
  expect(startOf(child.pid)).toBeUndefined();
});
