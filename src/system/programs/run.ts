import type { ProcessOutput, Shell } from "zx/core";
import { shellWord } from "../../core/text/printable.ts";
import type { Context, Environment } from "../context.ts";

export interface RunOptions {
  cwd?: string;
  env?: Environment;
  input?: string;
  timeoutMs?: number;
}

/** A relative folder on PATH would let the working folder supply the program. */
export const programFolders = ({ env }: Context): string[] =>
  (env.PATH ?? "/usr/bin:/bin").split(":").filter((dir) => dir.startsWith("/"));

export const safeEnvironment = (context: Context): Environment => ({
  ...context.env,
  PATH: programFolders(context).join(":"),
});

export type Ran = Pick<ProcessOutput, "stdout" | "stderr" | "exitCode">;

/** zx's `$`, for a short command. It never throws: the exit code is 127 for a missing program, and null after a timeout. */
export async function shellFor(
  context: Context,
  { cwd = "/", env, input, timeoutMs }: RunOptions = {},
): Promise<Shell<false>> {
  // Loading zx costs three starts of Node, and most commands run no program.
  const { $ } = await import("zx/core");
  return $({
    // zx's default, bash, reads ~/.bashrc when its input comes from Node.
    shell: "/bin/sh",
    quote: shellWord,
    prefix: "",
    nothrow: true,
    quiet: true,
    cwd,
    env: env ?? safeEnvironment(context),
    input,
    stdio: [input ? "pipe" : "ignore", "pipe", "pipe"],
    // zx's `timeout` needs ps, which many containers lack. A signal ends the whole process group.
    detached: timeoutMs !== undefined,
    signal: timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs),
  });
}
