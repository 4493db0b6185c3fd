import { spawnSync } from "node:child_process";
import { codeOf, Failure } from "../../core/text/failure.ts";
import { printable } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { findProgram, safeEnvironment } from "../programs/run.ts";

/** A partial clone fetches what it lacks, with a command that its own configuration names. */
export const OFFLINE = { GIT_ALLOW_PROTOCOL: "" };

/** With these, git runs none of a repository's own programs. */
export const NO_PROGRAMS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "submodule.recurse=false",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

const MAX_OUTPUT_BYTES = 2 ** 28;

/** Reads a repository, and changes nothing in it. */
export interface Git {
  /** Throws git's own words where it fails. */
  read(args: string[], input?: string): Buffer;
  /** One line of output, and undefined where git has none to give. */
  ask(...args: string[]): string | undefined;
}

/** This does not use zx, which gives output only as text. The contents of files must stay bytes. */
export function gitIn(context: Context, cwd: string): Git {
  const env = { ...safeEnvironment(context), ...OFFLINE, GIT_OPTIONAL_LOCKS: "0" };
  const program = findProgram(context, "git");
  function run(args: string[], input?: string): { status: number | null; stdout: Buffer; stderr: Buffer } {
    if (!program) throw new Failure("`git` is not on PATH. Install it.");
    const ran = spawnSync(program, [...NO_PROGRAMS, ...args], { cwd, env, input, maxBuffer: MAX_OUTPUT_BYTES });
    if (codeOf(ran.error) === "ENOBUFS") throw new Failure("git gave over 256 MiB at once. Take fewer commits.");
    return ran;
  }
  return {
    read(args, input) {
      const { status, stdout, stderr } = run(args, input);
      if (status !== 0)
        throw new Failure(
          `git failed: ${printable(
            String(stderr)
              .trim()
              .replace(/\s*\n\s*/g, " "),
          )}`,
        );
      return stdout;
    },
    ask(...args) {
      const { status, stdout } = run(args);
      return (status === 0 && stdout.toString().replace(/\n$/, "")) || undefined;
    },
  };
}

export const isShallow = (git: Git): boolean => git.ask("rev-parse", "--is-shallow-repository") === "true";
