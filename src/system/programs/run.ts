import type { ProcessOutput, Shell } from "zx/core";
import { codeOf, Failure } from "../../core/text/failure.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context, Environment } from "../context.ts";
import { realPath, signatureOf, statOf } from "../disk/read.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";
import { isPathHere, isProgramMode, isWindows, pathDelimiter, programFiles, spelt } from "../platform.ts";

export interface RunOptions {
  cwd?: string;
  env?: Environment;
  input?: string;
  timeoutMs?: number;
}

/** A relative folder on PATH would let the working folder supply the program. */
export const programFolders = ({ env }: Context): string[] =>
  (env.PATH ?? "/usr/bin:/bin").split(pathDelimiter).filter((dir) => isPathHere(spelt(dir)));

export const safeEnvironment = (context: Context): Environment => ({
  ...context.env,
  PATH: programFolders(context).join(pathDelimiter),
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

function runDirectly([program = "", ...args]: string[], { timeoutMs: timeout, ...options }: RunOptions): Ran {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout, stderr, status, error } = spawnSync(program, args, {
    ...options,
    timeout,
    encoding: "utf8",
    windowsHide: true,
  });
  return { stdout: stdout ?? "", stderr: stderr ?? "", exitCode: codeOf(error) === "ENOENT" ? 127 : status };
}

/** A program that ends by itself in a moment. Windows has no sh for zx. */
export async function runBriefly(context: Context, argv: string[], options: RunOptions): Promise<Ran> {
  if (isWindows()) return runDirectly(argv, { env: safeEnvironment(context), ...options });
  return (await shellFor(context, options))`${argv}`;
}

/** Given only a name, Windows would look in the working folder first, which may be anyone's repository. */
export const findProgram = (context: Context, name: string): string | undefined =>
  programFolders(context)
    .flatMap((dir) => programFiles(name).map((file) => `${spelt(dir)}/${file}`))
    .find((path) => statOf(path)?.isFile() && isProgramMode(statOf(path)?.mode ?? 0));

export function requireClaude(context: Context): string {
  const claude = findProgram(context, "claude");
  if (!claude) throw new Failure("`claude` is not on PATH. Install Claude Code, or add its folder to PATH.");
  return claude;
}

/** Where Claude Code's installers put it. Anything else may be a shim, which stays the same through an upgrade. */
const OWN_BINARY = /\/(claude-code[^/]*|claude\/versions)\//;

/** The version of the `claude` on PATH. Its own binary is asked again only when it changes, or with `fresh`. */
export async function installedVersion(context: Context, { fresh = false } = {}): Promise<string | undefined> {
  const claude = findProgram(context, "claude");
  if (!claude) return undefined;
  const path = cachePath(context, "version", `${claude} ${signatureOf(statOf(claude))}`);
  const known = !fresh && OWN_BINARY.test(realPath(claude)) && readState<string>(path);
  if (known) return known;
  const { stdout } = await runBriefly(context, [claude, "--version"], { timeoutMs: 10_000 });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version) writeState(context, path, version);
  return version;
}
