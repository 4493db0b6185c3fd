import { estimateOf } from "../core/comparison/estimate.ts";
import { type Experiment, finishedRuns, hasWorkLeft, plannedRuns } from "../core/comparison/experiment.ts";
import { type Result, resultOf } from "../core/comparison/result.ts";
import { FAIL_ON, type FailOn } from "../core/comparison/verdict.ts";
import { Failure } from "../core/text/failure.ts";
import { dollars, plural } from "../core/text/numbers.ts";
import { gatherTasks, type PlanOptions, planAgainst, planExperiment } from "../features/compare/plan.ts";
import {
  noteOutputs,
  type Preparation,
  prepareRuns,
  resumed,
  runComparison,
  saveOutputs,
} from "../features/compare/run.ts";
import { requireNoSuite, taskFile, writeSuite } from "../features/compare/tasks.ts";
import { listDocument, listedOf, resultDocument, resultRecords } from "../render/compare.ts";
import { detailsDocument, lossBlocks } from "../render/compare-details.ts";
import { adviceOf, headlineOf } from "../render/compare-headline.ts";
import { describeEstimate, planDocument, replayDocument } from "../render/compare-plan.ts";
import type { Context } from "../system/context.ts";
import { requireClaude } from "../system/programs/run.ts";
import {
  clearLeftovers,
  loadExperiment,
  requireWritable,
  savedExperiments,
  savedPath,
} from "../system/workspace/saved.ts";
import {
  askToGoOn,
  canAsk,
  drawProgress,
  type Formats,
  loadPrompts,
  present,
  presentInFormat,
  show,
  tell,
} from "./output.ts";

interface CompareOptions extends PlanOptions, Formats {
  jobs: number;
  saveSuite?: string;
  failOn?: string[];
  resume?: string | true;
  show?: string | true;
  against?: string;
  list?: boolean;
  details?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const BAR_COLUMNS = 20;

/** Draws each change, and gives one estimate as soon as a pair has run. */
function progressReporter(experiment: Experiment, jobs: number): () => void {
  let isEstimated = false;
  let told = "";
  return () => {
    const [done, planned] = [finishedRuns(experiment).length, plannedRuns(experiment)];
    const estimate = isEstimated || done === planned ? null : estimateOf(experiment, [], jobs);
    if (estimate) {
      drawProgress(undefined);
      tell(`Estimate: ${describeEstimate(estimate)}`);
      isEstimated = true;
    }
    const errors = experiment.errors.length > 0 ? `, errors: ${experiment.errors.length}` : "";
    const text = `${done}/${planned} runs, ${dollars(experiment.spentUsd)} of ${dollars(experiment.budgetUsd)} spent${errors}`;
    if (process.stderr.isTTY)
      drawProgress(`[${"#".repeat((BAR_COLUMNS * done) / planned).padEnd(BAR_COLUMNS, ".")}] ${text}`);
    else if (text !== told) tell(text);
    told = text;
  };
}

/** Old prompts are shown before anything is sent, and on a terminal the user picks among them. */
async function planned(context: Context, styles: string[], options: CompareOptions): Promise<Experiment> {
  if (options.against !== undefined) return planAgainst(context, options.against, styles, options);
  const { tasks, passedOver } = await gatherTasks(context, options);
  const experiment = await planExperiment(context, styles, tasks, options);
  if (!options.replay) return experiment;
  show(context, replayDocument(tasks, passedOver, options.replay), process.stderr);
  tell("");
  if (options.yes || options.dryRun || !canAsk()) return experiment;
  const names = tasks.map(({ name }) => name);
  const kept = await (await loadPrompts(context)).keepSome("Which prompts should be replayed?", names);
  const chosen = tasks.filter(({ name }) => kept.includes(name));
  return planExperiment(context, styles, chosen, options);
}

function saveSuite({ tasks }: Experiment, dir: string | undefined): void {
  if (dir === undefined) return;
  writeSuite(dir, tasks);
  tell(
    `Wrote ${plural(tasks.length, "task")} to ${dir}. Read them before you commit them: they contain your prompts and answers.`,
  );
}

async function spend(context: Context, experiment: Experiment, prepared: Preparation, yes = false): Promise<void> {
  requireClaude(context);
  show(context, planDocument(context, experiment, prepared), process.stderr);
  if (!yes && !canAsk())
    throw new Failure("compare spends money, and there is no terminal to ask on. Add --yes to go ahead.", 2);
  const question = `Spend up to ${dollars(Math.max(0, experiment.budgetUsd - experiment.spentUsd))}?`;
  if (!yes && !(await askToGoOn(context, question))) throw new Failure("Nothing was run.");
  tell("");
  await runComparison(context, experiment, prepared, progressReporter(experiment, prepared.jobs));
  drawProgress(undefined);
}

function list(context: Context, options: CompareOptions): void {
  const comparisons = Array.from(savedExperiments(context), listedOf);
  present(context, options, { comparisons }, () => listDocument(context, comparisons));
}

const outputsOf = ({ tasks }: Experiment, { html, saveSuite }: CompareOptions): string[] => [
  ...(html === undefined ? [] : [html]),
  ...(saveSuite === undefined ? [] : tasks.map(({ name }) => taskFile(saveSuite, name))),
];

/** The findings that `--fail-on` names and that hold. */
function failures(result: Result, names: string[] = []): string[] {
  const holds = (name: string): boolean => result.comparisons.some((own) => FAIL_ON[name as FailOn](own, result));
  const isOnlyUnjudged = result.comparisons.every((own) => own.quality?.verdict !== "lost");
  return names
    .filter(holds)
    .map((name) => (name === "lost" && isOnlyUnjudged ? "lost, as quality could not be judged" : name));
}

export async function compare(context: Context, styles: string[], options: CompareOptions): Promise<void> {
  if (styles.length > 0 && (options.resume ?? options.show ?? options.list))
    throw new Failure(
      "A saved comparison keeps its own arms. Leave them out, or set new ones against it with --against ID.",
      2,
    );
  if (options.list) return list(context, options);
  if (options.html) requireWritable(options.html);
  if (options.saveSuite !== undefined) requireNoSuite(options.saveSuite);
  clearLeftovers(context);
  const experiment = options.show
    ? loadExperiment(context, options.show)
    : options.resume
      ? await resumed(context, options.resume, options)
      : await planned(context, styles, options);
  if (!options.show && hasWorkLeft(experiment)) {
    noteOutputs(experiment, outputsOf(experiment, options));
    const prepared = await prepareRuns(context, experiment, options.jobs);
    if (options.dryRun) {
      const { estimate, containment, hooks, plugins, isSubscriber } = prepared;
      const plan = {
        ...experiment,
        plannedRuns: plannedRuns(experiment),
        sandbox: !containment.noSandbox,
        estimate,
        hooks,
        plugins,
        isSubscriber,
      };
      present(context, options, plan, () => planDocument(context, experiment, prepared));
      return saveSuite(experiment, options.saveSuite);
    }
    await spend(context, experiment, prepared, options.yes);
  } else if (!options.dryRun && (options.html ?? options.saveSuite))
    saveOutputs(context, experiment, outputsOf(experiment, options));
  saveSuite(experiment, options.saveSuite);
  const result = resultOf(experiment, savedPath(context, experiment.id));
  await presentInFormat(context, options, {
    data: {
      headline: result.comparisons.map((comparison) => headlineOf(comparison, result)).join(" "),
      advice: adviceOf(result),
      ...result,
    },
    document: () => [
      ...resultDocument(result),
      ...(options.details ? [...detailsDocument(result), ...result.comparisons.flatMap(lossBlocks)] : []),
    ],
    records: () => resultRecords(result),
    page: async () => (await import("../render/pages.ts")).pages.compare(result, experiment),
  });
  const found = failures(result, options.failOn);
  if (found.length) tell(`onstyle: the result is one that --fail-on names: ${found.join(", ")}.`);
  if (result.partial && (options.json || options.csv))
    tell(`onstyle: the result is partial${result.stopped ? `, because ${result.stopped}` : ""}.`);
  if (found.length || result.partial) process.exitCode = 1;
}
