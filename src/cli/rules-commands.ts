import { type Command, Option } from "@commander-js/extra-typings";
import { RULE_KINDS } from "../core/checks/kinds.ts";
import { BANNABLE } from "../core/checks/no.ts";
import { CHECK_NAMES } from "../core/checks/table.ts";
import { RULE_SCOPES } from "../core/style/rule-request.ts";
import type { Context } from "../system/context.ts";
import * as option from "./options.ts";

/** Makes a command with an example and --json. */
type Maker = (name: string, description: string, example: string, parent: Command) => Command<[], { json?: true }>;

export function addRulesCommands(context: Context, rules: Command, command: Maker): void {
  const kind = (description: string) =>
    new Option("--in <kinds>", `${description}: ${RULE_KINDS.join(", ")}`).argParser(option.collect);

  command("suggest", "offer rules from your CLAUDE.md and from what Claude writes", "onstyle rules suggest", rules)
    .option("--yes", "save them all without asking")
    .addOption(
      new Option("--scope <scope>", "where to save them; by default a repository's rules stay in it").choices(
        RULE_SCOPES,
      ),
    )
    .action(async (options) => (await import("./suggest.ts")).suggest(context, options));

  command("add", "save a rule on how Claude writes", "onstyle rules add no announcing dashes --in all", rules)
    .argument("<check>", CHECK_NAMES.join(", "))
    .argument("<value...>", `phrases with commas between them, a number, a language, or for no: ${BANNABLE.join(", ")}`)
    .addOption(kind("kinds of text with commas between them; by default reply, or commit for a subject"))
    .option("--action <action>", "for a commit, pull request or review: deny, ask or warn")
    .option("--files <globs>", "only the comments or Markdown of these paths", option.collect)
    .option("--message <text>", "your own words for the model")
    .option("--style <name>", "by default every style")
    .option("--scope <scope>", "user for yours (the default), or project for the repository's")
    .action(async (check, words, options) => (await import("./rules.ts")).addRule(context, check, words, options));

  command("list", "list the rules, with their numbers", "onstyle rules list", rules)
    .alias("ls")
    .action(async (options) => (await import("./rules.ts")).listRules(context, options));

  command("remove", "take rules, or a phrase, out of onstyle.yaml", "onstyle rules remove 2 3", rules)
    .alias("rm")
    .argument("<number|phrase...>", "numbers as `rules list` shows them, or a phrase or habit")
    .action(async (words, options) => (await import("./rules.ts")).dropRules(context, words, options));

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
