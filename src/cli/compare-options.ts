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
      "the baseline first, each of these joined by +: a style, model=NAME, effort=LEVEL, claude-md=FILE, plugin=FOLDER, no-plugin=NAME (default: Default and Concise). One with no style has the baseline's",
    )
    .option("--task <text>", "a prompt to run on this repository (repeatable)", option.collect)
    .option("--check <command>", "passes a --task when it exits 0", option.collect)
    .addOption(new Option("--suite <dir>", "a folder of Markdown tasks to run on this repository").conflicts("task"))
    .addOption(
      new Option("--replay <n>", "run the opening prompts of this folder's last n sessions, each at its own commit")
        .argParser(option.wholeNumber(1, 500))
        .conflicts(["task", "suite"]),
    )
    .option("--drop <task>", "leave out the task of this name (repeatable)", option.collect)
    .option("--save-suite <dir>", "also write the tasks as a suite to edit and commit")
    .option("--runs <n>", "for each task and arm (default: 1, or 3 below five tasks)", option.wholeNumber(1, 1000))
    .option("--model <model>", "passed to claude")
    .addOption(new Option("--effort <level>", "passed to claude").choices(EFFORTS))
    .option("--allow <rule>", 'a permission rule for the runs, such as "Bash(npm test)" (repeatable)', option.collect)
    .option("--budget <usd>", "the spending cap (default: 10)", option.amount)
    .option("--timeout <seconds>", "for each run (default: 600)", option.amount)
    .option("--jobs <n>", "tasks to run at once", option.wholeNumber(1, 16), 1)
    .option("--seed <n>", "repeats an order of runs", option.wholeNumber(0, 2 ** 31 - 1))
    .addOption(
      new Option("--reminder <mode>", "whether our hooks run (default: off)").choices(["off", "on", "both"] as const),
    )
    .option("--rules <style|file>", "hold every arm to these rules, in place of each challenger's own")
    .option("--judge-model <model>", "the model that marks key points (default: haiku)")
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
    .addOption(new Option("--show [id]", "render a saved comparison again").conflicts([...PLANNING, "resume"]))
    .addOption(option.dryRun("the plan"))
    .option("-y, --yes", "spend without asking");
