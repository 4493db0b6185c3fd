import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Context, Environment } from "../context.ts";
import { withOpenFile } from "../disk/read.ts";
import { isWindows } from "../platform.ts";
import { type Ran, type RunOptions, safeEnvironment } from "./run.ts";

// Programs that run long and start others: claude, a task's check, ssh. zx cannot end these once we are killed.

const KILL_AFTER_MS = 2000;

/**
 * The program gets a process group of its own, beside a watcher that waits on a pipe from us. When we
 * close the pipe, or die in any way, the watcher ends the group, so that no child outlives us.
 */
const WATCHED = `{ read -r _ <&3; trap '' TERM; kill -TERM 0; sleep ${KILL_AFTER_MS / 1000}; kill -KILL 0; } >/dev/null 2>&1 & exec 3<&-; exec "$@"`;

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already ended.
  }
}

interface Supervision extends RunOptions {
  signal?: AbortSignal;
  /** Gets each line of standard output as it comes. */
  onLine?(line: string): void;
}

/** Runs a program to its end, and leaves none of its children behind. Arguments are never read as shell code. */
export async function runSupervised(
  context: Context,
  argv: string[],
  { cwd = "/", env = safeEnvironment(context), input = "", timeoutMs, signal, onLine }: Supervision,
): Promise<Ran & { timedOut: boolean }> {
  const child = spawn("/bin/sh", ["-c", WATCHED, "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const result = { stdout: "", stderr: "", timedOut: false };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      result[name] += text;
    });
  }
  if (onLine) createInterface(child.stdout).on("line", onLine);
  const stop = (): void => void child.stdio[3]?.destroy();
  const expire = (): void => {
    result.timedOut = true;
    stop();
  };
  const timer = timeoutMs && setTimeout(expire, timeoutMs);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  child.stdin.on("error", () => undefined).end(input);
  child.on("exit", () => {
    killGroup(child.pid);
    // A daemon that left the group may hold the pipes open for ever.
    setTimeout(() => {
      for (const stream of child.stdio) stream?.destroy();
    }, KILL_AFTER_MS).unref();
  });
  // A run may have deleted the folder that the next program is to start in.
  const [exitCode] = await once(child, "close").catch(() => [null]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  return { ...result, exitCode: result.timedOut ? null : exitCode };
}

const PASSED_ON = ["SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;
const FROM_KEYBOARD = ["SIGINT", "SIGQUIT"] as const;

/** Gives a program the terminal, and resolves to its exit status. */
export async function runInForeground(program: string, args: string[], env: Environment): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit", env });
  // A terminal sends these to the program as well as to us, and a second Ctrl-C would quit claude.
  const hasTerminal = isWindows() || withOpenFile("/dev/tty", () => true);
  for (const signal of FROM_KEYBOARD) process.on(signal, () => hasTerminal || child.kill(signal));
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals | null];
  return code ?? 128 + constants.signals[signal ?? "SIGTERM"];
}
