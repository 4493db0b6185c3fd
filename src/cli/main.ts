#!/usr/bin/env node
import { optionsIn } from "../core/host/flags.ts";
import { Failure } from "../core/text/failure.ts";
import { hasPipedInput, processContext, restoreEnvironment, tooOldNode } from "../system/context.ts";
import { useCompileCache } from "../system/disk/compile-cache.ts";
import { damageFailure } from "../system/disk/damage.ts";
import { refuseOnWindows } from "../system/platform.ts";
import { explainError } from "./errors.ts";

const context = processContext();
const oldNode = tooOldNode();
if (oldNode)
  explainError(context, new Failure(`Node ${oldNode} is too old. Use Node 20.19, or 22.3 or later.`, 1, "old-node"));

restoreEnvironment(context);
const words = context.args.join(" ");

async function runCommand(): Promise<void> {
  const options = optionsIn(context.args);
  const [, needsUnix] = /^(compare(?!.* --(show|list)\b)|tmux)\b(?!.* (-h|--help)\b)/.exec(options.join(" ")) ?? [];
  if (needsUnix) refuseOnWindows(`onstyle ${needsUnix}`);
  if (options.some((word) => /^--host(=|$)/.test(word))) refuseOnWindows("--host");
  // `check` promises to write nothing.
  if (options[0] !== "check") useCompileCache(context);
  await (await import("./program.ts")).program.parseAsync();
}

// These two run all day, so their plain forms skip the option parser.
if (words === "statusline" && hasPipedInput()) void import("../../statusline/statusline.ts");
else if (/^tmux status %\d+$/.test(words)) void import("../../statusline/tmux-status.ts");
else runCommand().catch((error) => explainError(context, damageFailure(context) ?? error));
