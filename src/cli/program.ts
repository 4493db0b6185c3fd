import { Command, Option } from "@commander-js/extra-typings";
import { version } from "../../package.json";
import { FAIL_ON } from "../core/doctor/fail-on.ts";
import { codeOf } from "../core/text/failure.ts";
import { printableLines } from "../core/text/printable.ts";
import { processContext } from "../system/context.ts";
import { withCompareOptions } from "./compare-options.ts";
import { explainError, printErrorObject } from "./errors.ts";
import * as option from "./options.ts";
import { addRulesCommands } from "./rules-commands.ts";

const context = processContext();

// The whole command line. A command's code is loaded when it runs: all of it together doubles the start-up time.

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) =>
    ["EPIPE", "EIO"].includes(codeOf(error) ?? "") ? undefined : explainError(context, error),
  );
}

export const program = new Command("onstyle")
  .description(
    "Gets Claude Code to write your way, and shows that it does.\n`onstyle` alone, or `onstyle --json`, shows this folder's style and rules.",
  )
  .version(version)
  .enablePositionalOptions()
  .configureOutput({ outputError: (text, write) => write(printableLines(text.replace(/^error:/, "onstyle:"))) })
  .exitOverride(({ exitCode, message }) => {
    if (exitCode !== 0)
      printErrorObject(context, "usage", message.replace(/^error: /, ""), "Add --help to see the options.");
    process.exit(exitCode === 0 ? 0 : 2);
  })
  .addHelpText("after", `\nExample:\n  onstyle rules suggest`);

const bareCommand = (name: string, description: string, example: string, parent = program) =>
  parent
    .command(name)
    .showHelpAfterError(`Example: ${example}`)
    .description(description)
    .addHelpText("after", `\nExample:\n  ${example}`);

/** Whatever reports or changes something takes --json. */
const command = (...words: Parameters<typeof bareCommand>) => bareCommand(...words).option("--json", "print JSON");

const commandWithPage = (...words: Parameters<typeof bareCommand>) =>
  command(...words)
    .addOption(new Option("--csv", "print CSV").conflicts(["json", "markdown"]))
    .addOption(new Option("--markdown", "print Markdown").conflicts("json"))
    .option("--html <file>", "also write a self-contained page with charts");

const commandOnHistory = (...words: Parameters<typeof bareCommand>) =>
  commandWithPage(...words)
    .addOption(option.since())
    .option("--until <date>", "the last day to include")
    .addOption(option.project())
    .option("--model <text>", "only models whose id contains this text")
    .option("--style <name|file>", "only replies under this style")
    .option("--session <id>", "only the session whose id starts with this");

/** The options of `audit` that need the texts themselves, which no export holds. */
const OWN_TEXTS = ["rules", "details"];

program.commandsGroup("Say how Claude writes:");

const rules = bareCommand("rules", "find, add, list, remove and try rules", "onstyle rules suggest");
addRulesCommands(context, rules, command);

command("use", "choose the style", "onstyle use concise --scope user")
  .argument("[name|file]", "the style's name, in upper or lower case; default means no style")
  .addOption(option.scope())
  .option("--unset", "remove your choice from the settings file, so that another file's choice applies")
  .action(async (name, options) => (await import("./styles.ts")).use(context, name, options));

command("list", "list the styles, with * on the active one", "onstyle ls --json")
  .alias("ls")
  .action(async (options) => (await import("./styles.ts")).list(context, options));

command("show", "show a style, its rules and its exact reminder", "onstyle show concise")
  .argument("[name|file]", "the style to show (default: the active one)")
  .action(async (name, options) => (await import("./styles.ts")).showStyle(context, name, options));

command("new", "write a new style file", "onstyle new ops --from terse-ssh --scope user")
  .argument("<name>")
  .option("--description <text>", "one line for the style picker")
  .addOption(option.scope("user: all your projects; project: this one (the default); local: kept out of git"))
  .option("--from <source>", "start from a style, a starter or a file")
  .action(async (name, options) => (await import("./setup.ts")).newStyle(context, name, options));

bareCommand(
  "run",
  "start claude with a style for that session only",
  "onstyle run --output-style Concise -- --model sonnet",
)
  .usage("[--output-style <name|file>] [-- claude arguments]")
  .argument("[arguments...]", "arguments for claude, given after --")
  .option("--output-style <name|file>", "the style to pin (default: a resumed session's pin, or else the active style)")
  .showHelpAfterError("Put claude's own options after --.")
  .action(async (args, options) => (await import("./setup.ts")).run(context, args, options));

program.commandsGroup("See that it works:");

command("why", "explain which style Claude Code loads here", "onstyle why --json").action(async (options) =>
  (await import("./styles.ts")).why(context, options),
);

command(
  "doctor",
  "check the styles, the settings and the installation",
  "onstyle doctor --host web1 --host web2 --dir ~/app",
)
  .addOption(new Option("--fix", "repair each problem that has only one possible fix").conflicts("host"))
  .option("--dir <path>", "the folder that you start claude in (default: this one)")
  .option(
    "--fail-on <list>",
    "the findings that make it exit 1: problem (the default), note, none, or a list of codes",
    option.listOf(FAIL_ON),
  )
  .addOption(option.host())
  .addOption(option.hostTimeout())
  .addOption(option.sshConfig())
  .action(async (options) => (await import("./doctor.ts")).doctor(context, options));

command("check", "check a branch, a commit message or files against the rules", "onstyle check origin/main..HEAD")
  .argument(
    "[range|files...]",
    "what to check (default: what this branch adds to the default branch, and uncommitted work)",
  )
  .addOption(new Option("--staged", "check what is staged, for git's pre-commit hook").conflicts("message"))
  .addOption(new Option("--message <file>", "check a commit message, for git's commit-msg hook").conflicts("in"))
  .option(
    "--in <kinds>",
    "check only this kind of text, or read the input as this kind, such as pull-request",
    option.collect,
  )
  .option("--style <name|file>", "use this style's rules (default: the active style's)")
  .action(async (words, options) => (await import("./check.ts")).check(context, words, options));

commandOnHistory(
  "audit",
  "show how often each rule was broken, before and since Claude was told the rule",
  "onstyle audit --since 7d --rules draft.md",
)
  .option("--details", "also show figures for each style, and the latest breaks")
  .option("--rules <style|file>", "try the rules of this style or file on your past sessions")
  .addOption(
    new Option("--with <files...>", "add up a team's scores, from these files of `onstyle export`").conflicts(
      OWN_TEXTS,
    ),
  )
  .addOption(option.host().conflicts(OWN_TEXTS))
  .addOption(
    new Option("--by <group>", "show a team's scores with one row for each host or week")
      .choices(["host", "week"] as const)
      .conflicts(OWN_TEXTS),
  )
  .addOption(option.hostTimeout())
  .addOption(option.sshConfig())
  .action(async (options) => (await import("./audit.ts")).audit(context, options));

program.commandsGroup("See what it costs:");

commandOnHistory(
  "report",
  "show the tokens and cost of each style in your past sessions",
  "onstyle report --since 7d --by day",
)
  .addOption(option.by())
  .option("--wide", "also show quartiles, lines, thinking and input")
  .option("--with <files...>", "also count these files from `onstyle export`")
  .addOption(option.host())
  .addOption(option.hostTimeout())
  .addOption(option.sshConfig())
  .action(async (options) => (await import("./report.ts")).report(context, options));

command("export", "write your usage and scores to a file, for a team", "onstyle export --name web1 --project .")
  .usage("--name <name> [options]")
  .option("--name <name>", "your name or this machine's, as the team's tables will show it")
  .option("--output <file>", "the file to write (default: NAME.onstyle.json, or standard output if you redirect it)")
  .addOption(option.since())
  .addOption(option.project())
  // The rest is what `--host` on another machine calls.
  .allowExcessArguments()
  .addOption(new Option("--dir <path>").default("~").hideHelp())
  .addOption(new Option("--or-home").hideHelp())
  .action(async (options, { args }) => (await import("./export.ts")).exportCommand(context, args, options));

command("diff", "show two sessions side by side", "onstyle diff 3f2a 9c41")
  .argument("[a]", "the start of a session's id, or a transcript (default: this project's last two sessions)")
  .argument("[b]", "the second session; without it, the first is split where its style changed")
  .action(async (a, b, options) => (await import("./report.ts")).diff(context, [a, b], options));

withCompareOptions(
  commandWithPage(
    "compare",
    "run the same tasks under two styles, models or plugins, and compare the results",
    'onstyle compare default Concise --task "Fix the failing test" --check "npm test"',
  ),
).action(async (styles, options) => (await import("./compare.ts")).compare(context, styles, options));

program.commandsGroup("Set up:");

command("install", "set up the hooks, the statusline and /style", "onstyle install --scope project --dry-run")
  .addOption(option.scope().default("user" as const))
  .addOption(
    new Option("--statusline <mode>", "what to do if you have a statusline (default: add onstyle's below it)").choices([
      "add",
      "replace",
      "keep",
    ] as const),
  )
  .addOption(option.segments())
  .option("--link", "also put the onstyle command in ~/.local/bin")
  .option("--mod", "add /style to Claude Code (the default for the user scope)")
  .option("--no-mod", "do not add /style, now or in later installs")
  .addOption(option.dryRun("what would change"))
  .action(async (options) => (await import("./setup.ts")).installCommand(context, options));

command("uninstall", "remove the hooks, the statusline, /style and the tmux block", "onstyle uninstall --purge")
  .addOption(option.scope().default("user" as const))
  .option("--purge", "remove onstyle from every scope, and delete the command, the history and the backups")
  .addOption(option.dryRun("what would change"))
  .action(async (options) => (await import("./setup.ts")).uninstallCommand(context, options));

command(
  "statusline",
  "print the statusline, given Claude Code's JSON on standard input",
  "onstyle statusline --segments style,tokens < payload.json",
)
  .addOption(option.segments())
  .action(async (options) => (await import("./statusline.ts")).drawStatusline(context, options));

const tmux = bareCommand("tmux", "show styles in tmux", "onstyle tmux setup");

command("setup", "add the active pane's style to the status bar", "onstyle tmux setup --dry-run", tmux)
  .option("--history-limit", "raise history-limit to 20,000 without asking")
  .option("--no-history-limit", "leave history-limit alone")
  .addOption(option.dryRun("what would change"))
  .action(async (options) => (await import("./tmux.ts")).setUp(context, options));

command("status", "print the style and output tokens of one pane", "onstyle tmux status %3", tmux)
  .argument("<pane>", "a pane id")
  .addOption(option.segments())
  .action(async (pane, options) => (await import("./tmux.ts")).status(context, pane, options));

command("panes", "list the panes that run Claude Code", "onstyle tmux panes", tmux).action(async (options) =>
  (await import("./tmux.ts")).panes(context, options),
);

bareCommand("completion", "print a completion script", 'eval "$(onstyle completion bash)"')
  .addArgument(program.createArgument("<shell>").choices(["bash", "zsh"] as const))
  .action(async (shell) => (await import("./completion.ts")).printScript(shell));

program.helpCommand("help [command]", "show a command's options and an example");

// With an action of its own, the program would take a mistyped command for an argument, and suggest nothing.
if (context.args.every((word) => word === "--json"))
  program.option("--json").action(async (options) => (await import("./styles.ts")).overview(context, options));

// What the completion scripts call.
program
  .command("complete", { hidden: true })
  .argument("[words...]")
  .action(async (words) => (await import("./completion.ts")).complete(context, program, words));
