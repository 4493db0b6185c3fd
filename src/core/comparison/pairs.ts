import { mean } from "simple-statistics";
import { type QualityDifference, qualityDifference } from "../stats/quality.ts";
import { groupBy } from "../text/maps.ts";
import { countedPoints, type Run, type Task } from "./experiment.ts";

/** One value under a challenger, and one under the baseline. */
export type Sides<Value> = Record<"style" | "baseline", Value>;

/** The two runs of one task and repeat. A run whose twin is missing, after a stop, would tilt sums and pass counts. */
export type Pair = Sides<Run>;

export function pairsOf(runs: Run[], labels: Sides<string>): Pair[] {
  const under = (label: string): Run[] => runs.filter((run) => run.style === label && run.outcome !== "error");
  const twins = new Map(under(labels.baseline).map((twin) => [`${twin.repeat} ${twin.task}`, twin]));
  return under(labels.style).flatMap((style) => {
    const baseline = twins.get(`${style.repeat} ${style.task}`);
    return baseline ? { style, baseline } : [];
  });
}

/** The same figure of each side's runs. */
export const bySide = <Value>(pairs: Pair[], figureOf: (runs: Run[]) => Value): Sides<Value> => ({
  style: figureOf(pairs.map(({ style }) => style)),
  baseline: figureOf(pairs.map(({ baseline }) => baseline)),
});

/** A run that was cut off, or gave up where its twin did the work, is short for a reason that is no saving. */
export const isEven = ({ style, baseline }: Pair): boolean =>
  style.outcome === baseline.outcome && style.outcome !== "timeout";

export const pairsByTask = (pairs: Pair[]): Map<string, Pair[]> => groupBy(pairs, ({ style }) => style.task);

/** The points of one task that the baseline's reply conveyed and the style's did not, in the first run that lost each. */
interface Loss {
  task: string;
  repeat: number;
  points: string[];
  reply: string;
  baselineReply: string;
}

export interface Quality extends QualityDifference {
  labels: "model-labelled";
  lost: Loss[];
}

export const replyOf = ({ replies }: Pick<Run, "replies">): string => replies.join("\n\n");

const conveys = ({ marks }: Run, point: number): boolean => marks?.[point - 1]?.mark === "present";

/** A run that was cut off lacks its points for a reason that says nothing of the style's replies. */
const isMarked = ({ marks, outcome }: Run): boolean => marks !== undefined && outcome !== "timeout";

/** Over the pairs in which both replies were marked. Null where there are none. */
export function qualityOf(tasks: Task[], pairs: Pair[], alpha: number): Quality | null {
  const shares: Sides<number>[] = [];
  const lost: Loss[] = [];
  const markedByTask = pairsByTask(pairs.filter(({ style, baseline }) => isMarked(style) && isMarked(baseline)));
  for (const task of tasks) {
    const numbers = countedPoints(task);
    const marked = markedByTask.get(task.name) ?? [];
    if (marked.length === 0 || numbers.length === 0) continue;
    const shareOf = (run: Run): number => numbers.filter((point) => conveys(run, point)).length / numbers.length;
    shares.push(bySide(marked, (runs) => mean(runs.map(shareOf))));
    const unlisted = new Set(numbers);
    for (const { style, baseline } of marked) {
      const isNewLoss = (point: number): boolean =>
        conveys(baseline, point) && !conveys(style, point) && unlisted.delete(point);
      const points = task.points.filter((_, index) => isNewLoss(index + 1));
      if (points.length > 0)
        lost.push({
          task: task.name,
          repeat: style.repeat,
          points,
          reply: replyOf(style),
          baselineReply: replyOf(baseline),
        });
    }
  }
  const difference = qualityDifference(shares, alpha);
  return difference && { ...difference, labels: "model-labelled", lost };
}
