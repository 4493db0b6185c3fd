import { type Command, Option } from "@commander-js/extra-typings";
import { EFFORTS } from "../core/comparison/arms.ts";
import * as option from "./options.ts";

/** What a second round takes from the first. */
const GROUND = ["task", "check", "suite", "replay", "drop", "runs", "model", "effort", "allow", "seed"];
const PLANNING = [...GROUND, "reminder", "rules", "against"];
const FINDINGS = ["more", "cost", "lost", "failed", "rules", "inconclusive"];

export const withCompareOptions = <Formats extends Record<string, unknown>>(command: Command<[], Formats>) =>
  command
    .argument(
      "[arms...]",
      "the set-ups to compare, with the baseline first. Join an arm's parts with +: a style, model=NAME, effort=LEVEL, claude-md=FILE, plugin=FOLDER, no-plugin=NAME (default: Default and Concise). An arm that names no style uses the baseline's style",
    )
    .option("--task <text>", "a prompt to run on this repository (repeatable)", option.collect)
    .option("--check <command>", "a command that exits 0 when the --task was done right", option.collect)
    .addOption(new Option("--suite <dir>", "a folder of Markdown tasks to run on this repository").conflicts("task"))
    .addOption(
      new Option("--replay <n>", "run the opening prompts of this folder's last n sessions, each at its own commit")
        .argParser(option.wholeNumber(1, 500))
        .conflicts(["task", "suite"]),
    )
    .option("--drop <task>", "leave out the task of this name (repeatable)", option.collect)
    .option("--save-suite <dir>", "also write the tasks as a suite to edit and commit")
    .option(
      "--runs <n>",
      "how often each arm runs each task (default: 1, or 3 with fewer than five tasks)",
      option.wholeNumber(1, 1000),
    )
    .option("--model <model>", "passed to claude")
    .addOption(new Option("--effort <level>", "passed to claude").choices(EFFORTS))
    .option("--allow <rule>", 'a permission rule for the runs, such as "Bash(npm test)" (repeatable)', option.collect)
    .option("--budget <usd>", "the spending cap (default: 10)", option.amount)
    .option("--timeout <seconds>", "the time limit for each run (default: 600)", option.amount)
    .option("--jobs <n>", "tasks to run at once", option.wholeNumber(1, 16), 1)
    .option(
      "--seed <n>",
      "run the arms in the same order as an earlier comparison with this seed",
      option.wholeNumber(0, 2 ** 31 - 1),
    )
    .addOption(
      new Option("--reminder <mode>", "whether onstyle's hooks run (default: off)").choices([
        "off",
        "on",
        "both",
      ] as const),
    )
    .option("--rules <style|file>", "check every arm against the rules of this style or file")
    .option("--judge-model <model>", "the model that checks the replies for key points (default: haiku)")
    .addOption(new Option("--no-judge", "do not judge quality").conflicts("judgeModel"))
    .option("--fail-on <list>", `exit 1 on any of: ${FINDINGS.join(", ")}`, option.listOf(FINDINGS))
    .option("--details", "also show intervals, lost points, breaks by rule and failed runs")
    .addOption(
      new Option("--against <id>", "run only the new arms, against a saved comparison's baseline").conflicts([
        ...GROUND,
        "timeout",
        "judge",
        "judgeModel",
      ]),
    )
    .addOption(
      new Option("--list", "show the saved comparisons").conflicts([
        ...PLANNING,
        "resume",
        "show",
        "html",
        "csv",
        "markdown",
        "failOn",
      ]),
    )
    .addOption(new Option("--resume [id]", "go on with a saved comparison, by default the latest").conflicts(PLANNING))
    .addOption(new Option("--show [id]", "show a saved comparison again").conflicts([...PLANNING, "resume"]))
    .addOption(option.dryRun("the plan"))
    .option("-y, --yes", "spend without asking");
