import { isInFile } from "../core/checks/kinds.ts";
import { eachKindMeant } from "../core/style/rule-request.ts";
import { Failure } from "../core/text/failure.ts";
import { runCheck } from "../features/check/check.ts";
import { annotationLines, checkLines } from "../render/check.ts";
import type { Context } from "../system/context.ts";
import { projectRoot } from "../system/host/repository.ts";
import { relative, resolve } from "../system/platform.ts";
import { print, printJson } from "./output.ts";
import { withProgress } from "./progress.ts";

interface CheckOptions {
  staged?: boolean;
  message?: string;
  in?: string[];
  style?: string;
  json?: boolean;
}

export async function check(context: Context, words: string[], options: CheckOptions): Promise<void> {
  if (words.length > 0 && (options.staged || options.message !== undefined))
    throw new Failure(
      `--${options.staged ? "staged" : "message"} takes no range or other files. Give one or the other.`,
      2,
    );
  const kinds = options.in && eachKindMeant(options.in);
  if (options.staged && kinds && !kinds.some(isInFile))
    throw new Failure("Only comments and Markdown can be staged. Leave out --in, or --staged.", 2);
  const result = await withProgress(
    "Checking texts",
    (onProgress) =>
      runCheck(context, {
        ...options,
        words,
        kinds,
        onChecked: onProgress,
        onRead: (done, total) => onProgress(done, total, "Reading files"),
      }),
    { mayWaitForTyping: true },
  );
  if (result.breaks.length > 0 || result.hasFault) process.exitCode = 1;
  if (options.json) return printJson(result);
  const pathOf = (file: string): string => relative(projectRoot(context.cwd), resolve(context.cwd, file));
  print((context.env.GITHUB_ACTIONS === "true" ? annotationLines(result, pathOf) : checkLines(result)).join("\n"));
}
