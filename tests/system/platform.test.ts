import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { parseFlags } from "../../src/core/host/flags.ts";
import { argumentsOf, startOf } from "../../src/system/platform.ts";
import { Box } from "../support/box.ts";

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
