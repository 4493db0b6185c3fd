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
    .option("--yes", "save every suggestion without asking")
    .addOption(
      new Option(
        "--scope <scope>",
        "where to save the rules (default: project for the repository's instructions, user for the rest)",
      ).choices(RULE_SCOPES),
    )
    .action(async (options) => (await import("./suggest.ts")).suggest(context, options));

  command("add", "save a rule on how Claude writes", "onstyle rules add no announcing dashes --in all", rules)
    .argument("<check>", `what to check: ${CHECK_NAMES.join(", ")}`)
    .argument(
      "<value...>",
      `a number, a language, or phrases with commas between them. The check "no" takes: ${BANNABLE.join(", ")}`,
    )
    .addOption(kind("where the rule applies, with commas between kinds (default: reply, or commit for a subject)"))
    .option("--action <action>", "what to do when a commit, pull request or review breaks the rule: deny, ask or warn")
    .option("--files <globs>", "apply the rule only to the comments or Markdown in these paths", option.collect)
    .option("--message <text>", "your own explanation, which Claude gets with the rule")
    .option("--style <name>", "apply the rule only under this style (default: every style)")
    .option("--scope <scope>", "user saves it for you (the default), and project saves it in this repository")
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
    .argument(
      "[path|command...]",
      "a command if it contains a space or a >, and otherwise a path. With --in, it is a text or some files",
    )
    .showHelpAfterError("Put a command that has options in quotes.")
    .addOption(
      new Option("--as <kind>", "say whether the argument is a path or a command").choices([
        "path",
        "command",
      ] as const),
    )
    .option("--style <name|file>", "the style to use (default: the active one)")
    .option("--read <file>", "act as if Claude had read this file (repeatable)", option.collect)
    .option("--reply <file>", "check this file as a reply; - means standard input", option.collect)
    .addOption(kind("check the arguments, which are a text or file names, as this kind"))
    .option("--prompt <text>", "act as if you had just sent this prompt")
    .action(async (words, options) => (await import("./rules-test.ts")).testRules(context, words, options));
}
