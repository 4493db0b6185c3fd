import type { ProcessOutput, Shell } from "zx/core";
import { Failure } from "../../core/text/failure.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context, Environment } from "../context.ts";
import { realPath, signatureOf, statOf } from "../disk/read.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";

export interface RunOptions {
  cwd?: string;
  env?: Environment;
  input?: string;
  timeoutMs?: number;
}

/** A relative folder on PATH would let the working folder supply the program. */
const programFolders = ({ env }: Context): string[] =>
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
  const [{ $ }, { spawn }] = await Promise.all([import("zx/core"), import("node:child_process")]);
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
    // A program may end before it reads its input, and zx would let that error end onstyle.
    spawn: ((...args: Parameters<typeof spawn>) => {
      const child = spawn(...args);
      child.stdin?.on("error", () => undefined);
      return child;
    }) as typeof spawn,
    stdio: [input ? "pipe" : "ignore", "pipe", "pipe"],
    // zx's `timeout` needs ps, which many containers lack. A signal ends the whole process group.
    detached: timeoutMs !== undefined,
    signal: timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs),
  });
}

const findClaude = (context: Context): string | undefined =>
  programFolders(context)
    .map((dir) => `${dir}/claude`)
    .find((path) => statOf(path)?.isFile() && (statOf(path)?.mode ?? 0) & 0o111);

export function requireClaude(context: Context): string {
  const claude = findClaude(context);
  if (!claude) throw new Failure("`claude` is not on PATH. Install Claude Code, or add its folder to PATH.");
  return claude;
}

/** Where Claude Code's installers put it. Anything else may be a shim, which stays the same through an upgrade. */
const OWN_BINARY = /\/(claude-code[^/]*|claude\/versions)\//;

/** The version of the `claude` on PATH. Its own binary is asked again only when it changes, or with `fresh`. */
export async function installedVersion(context: Context, { fresh = false } = {}): Promise<string | undefined> {
  const claude = findClaude(context);
  if (!claude) return undefined;
  const path = cachePath(context, "version", `${claude} ${signatureOf(statOf(claude))}`);
  const known = !fresh && OWN_BINARY.test(realPath(claude)) && readState<string>(path);
  if (known) return known;
  const $ = await shellFor(context, { timeoutMs: 10_000 });
  const { stdout } = await $`${claude} --version`;
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version) writeState(context, path, version);
  return version;
}
