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
    "Gets Claude Code to write your way, and shows that it does.\nWith no command, shows the state here; that takes --json too.",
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
    .option("--model <text>", "only models whose id holds this")
    .option("--style <name|file>", "only replies under this style")
    .option("--session <id>", "only the session whose id starts with this");

/** The options of `audit` that need the texts themselves, which no export holds. */
const OWN_TEXTS = ["rules", "details"];

program.commandsGroup("Say how Claude writes:");

const rules = bareCommand("rules", "work with a style's rules", "onstyle rules suggest");
addRulesCommands(context, rules, command);

command("use", "choose the style", "onstyle use concise --scope user")
  .argument("[name|file]", "in any case; none or default clears it")
  .addOption(option.scope())
  .option("--unset", "remove the setting from that file, so that a lower one applies")
  .action(async (name, options) => (await import("./styles.ts")).use(context, name, options));

command("list", "list the styles, with * on the active one", "onstyle ls --json")
  .alias("ls")
  .action(async (options) => (await import("./styles.ts")).list(context, options));

command("show", "show a style, its rules and its exact reminder", "onstyle show concise")
  .argument("[name|file]", "by default the active style")
  .action(async (name, options) => (await import("./styles.ts")).showStyle(context, name, options));

command("new", "write a new style file", "onstyle new ops --from terse-ssh --scope user")
  .argument("<name>")
  .option("--description <text>", "one line for the style picker")
  .addOption(option.scope("user: all your projects; project: this one (the default); local: kept out of git"))
  .option("--from <source>", "start from a style, a starter or a file")
  .action(async (name, options) => (await import("./setup.ts")).newStyle(context, name, options));

bareCommand("run", "start claude with a style pinned to it", "onstyle run --output-style Concise -- --model sonnet")
  .usage("[--output-style <name|file>] [-- claude arguments]")
  .argument("[arguments...]", "after --, passed on to claude")
  .option("--output-style <name|file>", "by default a resumed session's pin, else the active style")
  .showHelpAfterError("Put claude's own options after --.")
  .action(async (args, options) => (await import("./setup.ts")).run(context, args, options));

program.commandsGroup("See that it holds:");

command("why", "explain which style Claude Code loads here", "onstyle why --json").action(async (options) =>
  (await import("./styles.ts")).why(context, options),
);

command(
  "doctor",
  "check the styles, the settings and the installation",
  "onstyle doctor --host web1 --host web2 --dir ~/app",
)
  .addOption(new Option("--fix", "make the repairs that are unambiguous").conflicts("host"))
  .option("--dir <path>", "the launch folder to check")
  .option("--fail-on <list>", "what exits 1: problem (the default), note, none, or codes", option.listOf(FAIL_ON))
  .addOption(option.host())
  .addOption(option.hostTimeout())
  .addOption(option.sshConfig())
  .action(async (options) => (await import("./doctor.ts")).doctor(context, options));

command("check", "hold what a branch, a commit or a file adds to the rules", "onstyle check origin/main..HEAD")
  .argument("[range|files...]", "by default what this branch adds to the default branch, uncommitted work included")
  .addOption(new Option("--staged", "what is staged, for git's pre-commit hook").conflicts("message"))
  .addOption(new Option("--message <file>", "a commit's message, for git's commit-msg hook").conflicts("in"))
  .option("--in <kinds>", "take the files, or stdin, as this kind of text, such as pull-request", option.collect)
  .option("--style <name|file>", "whose rules to use; by default the active style's")
  .action(async (words, options) => (await import("./check.ts")).check(context, words, options));

commandOnHistory(
  "audit",
  "how often each rule was broken, before the model was told of it and since",
  "onstyle audit --since 7d --rules draft.md",
)
  .option("--details", "also show each style's texts, drift and latest breaks")
  .option("--rules <style|file>", "hold every reply to these rules, in place of its own style's")
  .addOption(
    new Option("--with <files...>", "add up a team's scores, from these files of `onstyle export`").conflicts(
      OWN_TEXTS,
    ),
  )
  .addOption(option.host().conflicts(OWN_TEXTS))
  .addOption(
    new Option("--by <group>", "one row of a team's scores for each")
      .choices(["host", "week"] as const)
      .conflicts(OWN_TEXTS),
  )
  .addOption(option.hostTimeout())
  .addOption(option.sshConfig())
  .action(async (options) => (await import("./audit.ts")).audit(context, options));

program.commandsGroup("See what it costs:");

commandOnHistory("report", "usage by style, from your history", "onstyle report --since 7d --by day")
  .addOption(option.by())
  .option("--wide", "also show quartiles, lines, thinking and input")
  .option("--with <files...>", "also count these files from `onstyle export`")
  .addOption(option.host())
  .addOption(option.hostTimeout())
  .addOption(option.sshConfig())
  .action(async (options) => (await import("./report.ts")).report(context, options));

command("export", "write your usage and scores to a file, for a team", "onstyle export --name web1 --project .")
  .usage("--name <name> [options]")
  .option("--name <name>", "what the team's report and audit will call it")
  .option("--output <file>", "by default NAME.onstyle.json, or standard output where that is redirected")
  .addOption(option.since())
  .addOption(option.project())
  // The rest is what `--host` on another machine calls.
  .allowExcessArguments()
  .addOption(new Option("--dir <path>").default("~").hideHelp())
  .addOption(new Option("--or-home").hideHelp())
  .action(async (options, { args }) => (await import("./export.ts")).exportCommand(context, args, options));

command("diff", "two sessions, or the two parts of one that switched style", "onstyle diff 3f2a 9c41")
  .argument("[a]", "an id prefix or a transcript; by default this project's last two")
  .argument("[b]", "the second session; without it, the parts of the first")
  .action(async (a, b, options) => (await import("./report.ts")).diff(context, [a, b], options));

withCompareOptions(
  commandWithPage(
    "compare",
    "measure styles, models and plugins in paired runs",
    'onstyle compare default Concise --task "Fix the failing test" --check "npm test"',
  ),
).action(async (styles, options) => (await import("./compare.ts")).compare(context, styles, options));

program.commandsGroup("Set up:");

command("install", "set up the hooks, the statusline and the mod", "onstyle install --scope project --dry-run")
  .addOption(option.scope().default("user" as const))
  .addOption(
    new Option(
      "--statusline <mode>",
      "what to do with an existing statusline; by default ours is added below it",
    ).choices(["add", "replace", "keep"] as const),
  )
  .addOption(option.segments())
  .option("--link", "also link ~/.local/bin/onstyle")
  .option("--mod", "link the mod, which adds /style; the default for the user scope")
  .option("--no-mod", "leave the mod out, now and in later installs")
  .addOption(option.dryRun("what would change"))
  .action(async (options) => (await import("./setup.ts")).installCommand(context, options));

command("uninstall", "remove the hooks, the statusline, the mod and the tmux block", "onstyle uninstall --purge")
  .addOption(option.scope().default("user" as const))
  .option("--purge", "from every scope, and delete the command, the history and the backups too")
  .addOption(option.dryRun("what would change"))
  .action(async (options) => (await import("./setup.ts")).uninstallCommand(context, options));

command(
  "statusline",
  "draw the statusline for the payload on stdin",
  "onstyle statusline --segments style,tokens < payload.json",
)
  .addOption(option.segments())
  .action(async (options) => (await import("./statusline.ts")).drawStatusline(context, options));

const tmux = bareCommand("tmux", "styles in the tmux bar", "onstyle tmux setup");

command("setup", "add the active pane's style to the status bar", "onstyle tmux setup --dry-run", tmux)
  .option("--history-limit", "raise history-limit to 20,000 without asking")
  .option("--no-history-limit", "leave history-limit alone")
  .addOption(option.dryRun("what would change"))
  .action(async (options) => (await import("./tmux.ts")).setUp(context, options));

command("status", "the style and output tokens of one pane", "onstyle tmux status %3", tmux)
  .argument("<pane>", "a pane id")
  .addOption(option.segments())
  .action(async (pane, options) => (await import("./tmux.ts")).status(context, pane, options));

command("panes", "a table of the panes that run Claude Code", "onstyle tmux panes", tmux).action(async (options) =>
  (await import("./tmux.ts")).panes(context, options),
);

bareCommand("completion", "print a completion script", 'eval "$(onstyle completion bash)"')
  .addArgument(program.createArgument("<shell>").choices(["bash", "zsh"] as const))
  .action(async (shell) => (await import("./completion.ts")).printScript(shell));

program.helpCommand("help [command]", "a command's options, with an example");

// With an action of its own, the program would take a mistyped command for an argument, and suggest nothing.
if (context.args.every((word) => word === "--json"))
  program.option("--json").action(async (options) => (await import("./styles.ts")).overview(context, options));

// What the completion scripts call.
program
  .command("complete", { hidden: true })
  .argument("[words...]")
  .action(async (words) => (await import("./completion.ts")).complete(context, program, words));
