import { mean, sum } from "simple-statistics";
import type { Containment } from "./containment.ts";
import { type Experiment, finishedRuns, plannedRuns } from "./experiment.ts";

/** What one prompt of the user's took. */
export interface Sample {
  costUsd: number;
  seconds: number;
}

/** For the runs that are still to do. */
export interface Estimate extends Sample {
  /** What it rests on, and how many of them. */
  basis: "session" | "run";
  samples: number;
  fitsCap: boolean;
}

/** What the plan says of the runs to come. */
export interface Forecast {
  jobs: number;
  containment: Containment;
  /** Finished runs that are done again, because their tree has changed. */
  staleRuns: number;
  estimate: Estimate | null;
  /** What of the user's own starts in each run, by name. */
  hooks: string[];
  plugins: string[];
  isSubscriber: boolean;
}

/** From this comparison's own runs once there is a pair, else from the user's history. */
export function estimateOf(experiment: Experiment, history: Sample[], jobs: number): Estimate | null {
  const { tasks, arms, budgetUsd, spentUsd, assumedUsd, judgeUsd } = experiment;
  const finished = finishedRuns(experiment);
  const priced = finished.flatMap(({ costUsd, seconds }) =>
    costUsd === null ? [] : { costUsd: costUsd + judgeUsd / finished.length, seconds: seconds ?? 0 },
  );
  const basis = priced.length >= arms.length ? "run" : "session";
  const samples = basis === "run" ? priced : history;
  if (samples.length === 0) return null;
  const promptsInRun = basis === "run" ? 1 : sum(tasks.map(({ prompts }) => prompts.length)) / tasks.length;
  const total = (key: keyof Sample): number =>
    mean(samples.map((sample) => sample[key])) * promptsInRun * (plannedRuns(experiment) - finished.length);
  return {
    costUsd: total("costUsd"),
    seconds: total("seconds") / jobs,
    basis,
    samples: samples.length,
    fitsCap: total("costUsd") <= budgetUsd - spentUsd - assumedUsd,
  };
}
