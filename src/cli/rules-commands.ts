import { type Command, Option } from "@commander-js/extra-typings";
import type { Context } from "../system/context.ts";
import * as option from "./options.ts";

/** Makes a command with an example and --json. */
type Maker = (name: string, description: string, example: string, parent: Command) => Command<[], { json?: true }>;

export function addRulesCommands(context: Context, rules: Command, command: Maker): void {
  command(
    "test",
    "show what the rules decide for a path, a command or a reply",
    'onstyle rules test "mkdir projects/x" --read workflows/new-project.md',
    rules,
  )
    .argument("[path|command...]", "a command if it holds a space or a >, else a path")
    .showHelpAfterError("Put a command that has options in quotes.")
    .addOption(new Option("--as <kind>", "where that guess is wrong").choices(["path", "command"] as const))
    .option("--style <name|file>", "by default the active style")
    .option("--read <file>", "as if the model had read this file (repeatable)", option.collect)
    .option("--reply <file>", "check this text against the reply rules; - is stdin")
    .option("--prompt <text>", "as if the user had just written this")
    .action(async (words, options) => (await import("./rules.ts")).testRules(context, words, options));
}
