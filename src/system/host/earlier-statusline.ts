import { spawn } from "node:child_process";
import { optionValue } from "../../core/host/flags.ts";
import { foreignStatusline } from "../../core/host/statusline.ts";
import { shortHash } from "../../core/text/hash.ts";
import type { Context } from "../context.ts";
import { restoreEnvironment } from "../context.ts";
import { isWindows, sleep } from "../platform.ts";
import { readLayer, settingsFile } from "./settings.ts";

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_CHARACTERS = 65_536;
const DEFAULT_ROWS = 24;
/** Claude Code gives half the window to the prompt and the statusline. The prompt takes five rows, and ours one. */
const ROWS_TAKEN = 6;
const CLEAN_UP_MS = 50;

function endGroup(pid: number): void {
  try {
    if (isWindows()) return void process.kill(pid);
    process.kill(-pid, "SIGTERM");
    sleep(CLEAN_UP_MS);
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already ended.
  }
}

/** Runs the statusline that the user had before ours, by default that of their own settings, as Claude Code would. */
export function earlierStatusline(context: Context, payload: string, given: string | undefined): Promise<string> {
  const command = given ?? foreignStatusline(readLayer("user", settingsFile(context, "user", "")).values);
  // The earlier command may itself call ours, which must not start it again.
  const { ONSTYLE_WRAPPED: running = "", LINES } = context.env;
  if (!command || running.includes(shortHash(command))) return Promise.resolve("");
  restoreEnvironment(context);
  const env = { ...context.env, ONSTYLE_WRAPPED: `${running} ${shortHash(command)}` };
  // One process group holds every level, and the outermost ends it.
  // On Windows our own command names the shell that Claude Code chose.
  const shell = (isWindows() && optionValue(context.args, "--shell")) || "/bin/sh";
  const args = [...(/(pwsh|powershell)\.exe$/i.test(shell) ? ["-NoProfile"] : []), "-c", command];
  const child = spawn(shell, args, {
    env,
    stdio: ["pipe", "pipe", "ignore"],
    detached: !running && !isWindows(),
    windowsHide: true,
  });
  process.on("exit", () => {
    if (!running && child.pid && child.exitCode === null && child.signalCode === null) endGroup(child.pid);
  });
  const maxLines = Math.max(1, Math.floor((Number(LINES) || DEFAULT_ROWS) / 2) - ROWS_TAKEN);
  return new Promise((resolve) => {
    let output = "";
    const finish = (): void => resolve(child.exitCode === 0 ? output.trimEnd().split("\n", maxLines).join("\n") : "");
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(0, MAX_OUTPUT_CHARACTERS);
    });
    child.stdin.on("error", () => undefined).end(payload);
    // A background job of theirs may hold stdout open long after they exit.
    child.on("exit", () => setTimeout(finish, 50));
    child.on("error", finish).on("close", finish);
    setTimeout(finish, TIMEOUT_MS);
  });
}
