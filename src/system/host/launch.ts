import { type Launch, parseFlags } from "../../core/host/flags.ts";
import { hostVersion } from "../../core/host/versions.ts";
import type { Context } from "../context.ts";
import { readRecord, realPath } from "../disk/read.ts";
import { argumentsOf } from "../platform.ts";

/** The Claude Code that started this hook or statusline. */
export function hostPid(context: Context): number | undefined {
  const pid = Number(context.env.CLAUDE_PID);
  return Number.isInteger(pid) && pid > 0 ? pid : undefined;
}

export function launchIn(context: Context, folder: string, args: string[] = [], version?: string): Launch {
  const dir = realPath(folder);
  return { dir, cwd: dir, flags: parseFlags(args, context.env), version };
}

/** A background session runs in a spare process, and its options are in its job's file. */
function hostArguments(context: Context, pid: number | undefined, dir: string): string[] | undefined {
  const args = pid ? argumentsOf(pid, dir) : [];
  if (!args?.includes("--bg-spare")) return args;
  const { respawnFlags } = readRecord(`${context.env.CLAUDE_JOB_DIR ?? ""}/state.json`);
  return Array.isArray(respawnFlags) ? respawnFlags.map(String) : undefined;
}

/** The launch of a running Claude Code, by default the one that started this process. */
export function runningLaunch(
  context: Context,
  seen: { dir?: string; cwd?: string; pid?: number; version?: string },
): Launch {
  const dir = seen.dir || context.env.CLAUDE_PROJECT_DIR || seen.cwd || context.cwd;
  const args = hostArguments(context, seen.pid ?? hostPid(context), dir);
  const launch = launchIn(context, dir, args, seen.version ?? hostVersion(context));
  return { ...launch, cwd: seen.cwd ? realPath(seen.cwd) : launch.dir, hidesFlags: !args };
}
