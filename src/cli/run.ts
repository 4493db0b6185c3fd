import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { pinLaunch } from "../manage/pin.ts";
import { requireClaude } from "../programs/claude.ts";
import { displayName } from "../styles/style.ts";
import { quoted } from "../text/printable.ts";
import { tell } from "./output.ts";

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;

export async function run(args: string[], options: { outputStyle?: string }): Promise<void> {
  const pinned = await pinLaunch(options.outputStyle, args);
  const claude = requireClaude();
  if (options.outputStyle === undefined) tell(`onstyle: pinned ${quoted(displayName(pinned.name))}`);
  // Not through zx: claude must have the terminal to itself, with no shell in between.
  const child = spawn(claude, pinned.args, { stdio: "inherit", env: { ...process.env, ONSTYLE_PIN: pinned.pin } });
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals | null];
  process.exitCode = code ?? 128 + constants.signals[signal ?? "SIGTERM"];
}
