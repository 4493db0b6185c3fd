import { isatty } from "node:tty";
import { runEntry } from "../claude/stdio.ts";
import { type StatuslineOptions, statusline } from "../status/statusline.ts";
import { Failure } from "../text/failure.ts";

export function drawStatusline(options: StatuslineOptions): Promise<never> {
  if (isatty(0))
    throw new Failure(
      "statusline reads Claude Code's JSON payload on stdin. Pipe one in, or run `onstyle install`.",
      2,
    );
  return runEntry("statusline", () => statusline(options));
}
