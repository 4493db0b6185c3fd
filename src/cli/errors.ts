import { codeOf, type Failure, messageOf } from "../core/text/failure.ts";
import { printable } from "../core/text/printable.ts";
import type { Context } from "../system/context.ts";
import { writeOutput } from "../system/disk/write.ts";

const DISK_FULL = "The disk is full. Free some space and try again.";
const NOT_ALLOWED =
  "Check its owner and mode. After a run under sudo it may be root's, and `sudo chown -R` gives it back.";
const SYSTEM_FIXES: Record<string, string> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EACCES: NOT_ALLOWED,
  EPERM: NOT_ALLOWED,
  EROFS: "That path is on a read-only file system. Remount it, or link it to a folder that can be written.",
  ELOOP: "A symlink on that path leads back to itself. Remove it.",
  // Node reports a recursive mkdir on a read-only file system this way too.
  ENOENT: "Check that its folder exists and is not read-only.",
  ENOTDIR: "A file is where a folder should be. Move it.",
  EEXIST: "A file is where a folder should be. Move it.",
  EISDIR: "Give the name of a file, not of a folder.",
};

const FIRST_SENTENCE = /^((?:"[^"]*"|[^"])*?[.?])\s+(.+)$/;

/** Under `--json`, a failure is the command's one result. */
export function printErrorObject({ args }: Context, code: string, message: string, fix: string): void {
  const error = { code, message: printable(message), fix: printable(fix) };
  const isJson = args.find((word) => word === "--json" || word === "--") === "--json";
  if (isJson) writeOutput(1, `${JSON.stringify({ error }, null, 2)}\n`);
}

/** One line, never a stack trace. Each bundle has its own Failure class, so it is known by its field. */
export function explainError(context: Context, error: unknown): void {
  const code = codeOf(error) ?? "failed";
  const systemFix = SYSTEM_FIXES[code];
  const text = printable(
    systemFix ? `${messageOf(error).replace(/^\w+: |\.\d+\.tmp/g, "")}. ${systemFix}` : messageOf(error),
  );
  const [, message = text, fix = "See `onstyle --help`, or run `onstyle doctor`."] = FIRST_SENTENCE.exec(text) ?? [];
  // GitHub Actions obeys a `##[` anywhere in a line.
  writeOutput(2, `onstyle: ${text.replaceAll("##[", "## [")}\n`);
  printErrorObject(context, code, message, fix);
  process.exit((error as Partial<Failure> | undefined)?.exitCode ?? 1);
}
