import { mean } from "simple-statistics";
import { boundedDifference, type QualityDifference } from "../stats/quality.ts";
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
  /** For each point, where the baseline conveyed it. */
  quotes: string[];
  reply: string;
  baselineReply: string;
}

export interface Quality extends QualityDifference {
  labels: "model-labelled";
  /** The difference if every unproven mark went against the style. */
  worstDifference: number;
  /** Marks of either side that are unknown. */
  unproven: number;
  lost: Loss[];
}

export const replyOf = ({ replies }: Pick<Run, "replies">): string => replies.join("\n\n");

/** All that the user would have read, which is what the judge is shown. */
export const fullTextOf = (run: Run): string => run.fullText ?? replyOf(run);

/** Undefined where the mark is unknown. */
function conveys({ marks }: Run, point: number): boolean | undefined {
  const mark = marks?.[point - 1]?.mark ?? "unproven";
  return mark === "unproven" ? undefined : mark === "present";
}

/** A run that was cut off lacks its points for a reason that says nothing of the style's replies. */
const isMarked = ({ marks, outcome }: Run): boolean => marks !== undefined && outcome !== "timeout";

function lossesIn(task: Task, marked: Pair[]): Loss[] {
  const unlisted = new Set(countedPoints(task));
  return marked.flatMap(({ style, baseline }) => {
    const lost = [...unlisted].filter((point) => conveys(baseline, point) && conveys(style, point) === false);
    for (const point of lost) unlisted.delete(point);
    if (lost.length === 0) return [];
    return {
      task: task.name,
      repeat: style.repeat,
      points: lost.map((point) => task.points[point - 1] ?? ""),
      quotes: lost.map((point) => baseline.marks?.[point - 1]?.quote ?? ""),
      reply: fullTextOf(style),
      baselineReply: fullTextOf(baseline),
    };
  });
}

/** Whether each side conveyed one point in one pair. */
type Conveyed = Sides<boolean | undefined>;

/** Each side's share of a task's points, with unknown marks going the style's way or against it. */
const sharesOf = (points: Conveyed[], favoursStyle: boolean): Sides<number> => ({
  style: mean(points.map(({ style }) => Number(style ?? favoursStyle))),
  baseline: mean(points.map(({ baseline }) => Number(baseline ?? !favoursStyle))),
});

/** Over the pairs in which both replies were marked. Null where no point is known on both sides. */
export function qualityOf(tasks: Task[], pairs: Pair[], alpha: number): Quality | null {
  const markedByTask = pairsByTask(pairs.filter(({ style, baseline }) => isMarked(style) && isMarked(baseline)));
  const conveyedIn = (task: Task): Conveyed[] =>
    (markedByTask.get(task.name) ?? []).flatMap(({ style, baseline }) =>
      countedPoints(task).map((point) => ({ style: conveys(style, point), baseline: conveys(baseline, point) })),
    );
  const all = tasks.map(conveyedIn);
  const known = all.map((points) =>
    points.filter(({ style, baseline }) => style !== undefined && baseline !== undefined),
  );
  const shares = (byTask: Conveyed[][], favoursStyle = false): Sides<number>[] =>
    byTask.filter((points) => points.length > 0).map((points) => sharesOf(points, favoursStyle));
  const difference = boundedDifference({ known: shares(known), worst: shares(all), best: shares(all, true) }, alpha);
  return (
    difference && {
      ...difference,
      labels: "model-labelled",
      unproven: all
        .flat()
        .flatMap(Object.values)
        .filter((mark) => mark === undefined).length,
      lost: tasks.flatMap((task) => lossesIn(task, markedByTask.get(task.name) ?? [])),
    }
  );
}
