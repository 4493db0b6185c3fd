import { Argument, type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { unique } from "../core/checks/check.ts";
import { KINDS, type Kind } from "../core/checks/kinds.ts";
import { CHECK_NAMES } from "../core/checks/table.ts";
import type { Context } from "../system/context.ts";
import * as option from "./options.ts";

/** Makes a command with an example and --json. */
type Maker = (name: string, description: string, example: string, parent: Command) => Command<[], { json?: true }>;

/** `--in` takes a list, and can be repeated. */
function moreKinds(typed: string, earlier: Kind[] = []): Kind[] {
  const kinds = typed.split(",").map((word) => KINDS.find((kind) => kind === word.trim()));
  if (!kinds.every((kind) => kind !== undefined))
    throw new InvalidArgumentError(`Allowed choices are ${KINDS.join(", ")}.`);
  return unique([...earlier, ...kinds]);
}

export function addRulesCommands(context: Context, rules: Command, command: Maker): void {
  const kind = (description: string) =>
    new Option("--in <kinds>", `${description}: ${KINDS.join(", ")}`).argParser(moreKinds);

  command("add", "save a rule on how Claude writes", 'onstyle rules add avoid "Let me"', rules)
    .addArgument(new Argument("<check>").choices(CHECK_NAMES))
    .argument("<value...>", "a phrase, a language, a number, or what there must be none of")
    .addOption(kind("the kinds of text, by default reply"))
    .option("--style <name>", "by default every style")
    .addOption(
      new Option("--scope <scope>", "yours (the default), or the repository's").choices(["user", "project"] as const),
    )
    .action(async (check, words, options) => (await import("./rules.ts")).addRule(context, check, words, options));

  command("list", "list the rules, with their numbers", "onstyle rules list", rules)
    .alias("ls")
    .action(async (options) => (await import("./rules.ts")).listRules(context, options));

  command("remove", "take a rule out of onstyle.yaml", "onstyle rules remove 2", rules)
    .alias("rm")
    .argument("<number>", "as `rules list` shows it", option.wholeNumber(1, 9999))
    .action(async (number, options) => (await import("./rules.ts")).dropRule(context, number, options));

  command(
    "test",
    "show what the rules decide for a path, a command or a text",
    'onstyle rules test "mkdir projects/x" --read workflows/new-project.md',
    rules,
  )
    .argument("[path|command...]", "a command if it holds a space or a >, else a path")
    .showHelpAfterError("Put a command that has options in quotes.")
    .addOption(new Option("--as <kind>", "where that guess is wrong").choices(["path", "command"] as const))
    .option("--style <name|file>", "by default the active style")
    .option("--read <file>", "as if the model had read this file (repeatable)", option.collect)
    .option("--reply <file>", "check this text against the reply rules; - is stdin", option.collect)
    .addOption(kind("check the words, or the files that they name, as this kind of text"))
    .option("--prompt <text>", "as if the user had just written this")
    .action(async (words, options) => (await import("./rules-test.ts")).testRules(context, words, options));
}
