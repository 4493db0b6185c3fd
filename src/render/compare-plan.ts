import { mayHoldSecret } from "../core/comparison/containment.ts";
import type { Estimate, Forecast } from "../core/comparison/estimate.ts";
import {
  type Arm,
  type Experiment,
  finishedRuns,
  isForJudge,
  plannedRuns,
  type Task,
} from "../core/comparison/experiment.ts";
import type { PassedOver } from "../core/comparison/replay.ts";
import { isVoiceOf, joinVoices, KNOWN_VOICES } from "../core/host/voices.ts";
import { TASKS_TO_GENERALISE } from "../core/stats/interval.ts";
import { displayName } from "../core/style/style.ts";
import { withVoice } from "../core/style/voiced.ts";
import { dollars, duration, plural } from "../core/text/numbers.ts";
import { type Places, shortPath } from "../core/text/path.ts";
import { labelled, type ResultRow } from "./compare.ts";
import { type Document, heading, paragraph, verbatim } from "./document.ts";

const MAX_RULES_NAMED = 8;
const MAX_SESSIONS_NAMED = 12;

function describeLeftOut(leftOut: string[]): string {
  const named = leftOut.filter((rule) => !mayHoldSecret(rule)).slice(0, MAX_RULES_NAMED);
  const others = leftOut.length - named.length;
  if (others > 0) named.push(plural(others, named.length > 0 ? "more rule" : "rule"));
  return `${named.join(", ")}. Give the runs one with --allow RULE.`;
}

function describeRuns(experiment: Experiment, staleRuns: number): string {
  const { tasks, repeats, timeoutSeconds, seed } = experiment;
  const done = finishedRuns(experiment).length - staleRuns;
  const sentences = [
    `${plannedRuns(experiment)} (${repeats} for each task and arm)${done ? `, ${done} done` : ""}, up to ${duration(timeoutSeconds)} each, seed ${seed}`,
    repeats < 2 && tasks.length < TASKS_TO_GENERALISE && "Too few for an interval: use --runs 2 or 5 tasks",
    staleRuns > 0 &&
      `The tree or Claude Code has changed, so ${plural(staleRuns, "run")} of unfinished tasks will be done again`,
  ];
  return sentences.filter(Boolean).join(". ");
}

function describeJudging({ tasks, judgeModel }: Experiment): string {
  const judged = tasks.filter(isForJudge).length;
  if (!judgeModel) return "not judged";
  if (judged === 0) return "not judged, as no task has key points";
  return `${judgeModel} looks for the key points in the replies to ${plural(judged, "task")}. Its cost counts towards the cap.`;
}

export function describeEstimate(estimate: Estimate | null): string {
  if (!estimate) return "none until the first pair has run";
  const { costUsd, seconds, basis, samples, fitsCap } = estimate;
  const source =
    basis === "run"
      ? `the ${plural(samples, "run")} so far`
      : `the first turn in your last ${plural(samples, "session")}`;
  const warning = fitsCap ? "" : " The cap will not cover that: raise --budget, or expect a partial result.";
  return `about ${dollars(costUsd)} and ${duration(Math.ceil(seconds))} to go, from ${source}.${warning}`;
}

/** With the voice of any plugin that it loads. */
function describeArm({ label, plugins = [], noPlugins = [] }: Arm, enabled: string[]): string {
  const kept = enabled.filter((plugin) => !noPlugins.some(({ name, id }) => plugin === name || plugin === id));
  const loaded = [...kept, ...plugins.flatMap(({ names }) => names)];
  return displayName(
    withVoice(label, joinVoices(Object.keys(KNOWN_VOICES).filter((voice) => isVoiceOf(loaded, voice)))),
  );
}

export function planDocument(places: Places, experiment: Experiment, forecast: Forecast): Document {
  const { arms, tasks, dir, model, effort, allow, budgetUsd, spentUsd, against, heldTo } = experiment;
  const { hooks, plugins, isSubscriber } = forecast;
  const { noSandbox, leftOut } = forecast.containment;
  const place = dir ? shortPath(places, dir) : "the bundled project";
  const commands = noSandbox
    ? `There is no sandbox, so runs get none of your allow rules: ${noSandbox}.`
    : "The commands that your settings allow run in Claude Code's sandbox, with no network.";
  const spent = spentUsd ? `, ${dollars(spentUsd)} spent` : "";
  const last = forecast.jobs > 1 ? "each job's last" : "the last";
  return [
    heading("Plan"),
    labelled([
      ["Arms", arms.map((arm, index) => describeArm(arm, plugins) + (index === 0 ? " (baseline)" : "")).join(", ")],
      ["Baseline", against !== undefined && `Its runs come from ${against}, so cost and time are not paired.`],
      ["Tasks", `${tasks.length}, on a copy of ${place}: ${tasks.map(({ name }) => name).join(", ")}`],
      ["Runs", describeRuns(experiment, forecast.staleRuns)],
      ["Model", (model ?? "as in your settings") + (effort ? `, ${effort} effort` : "")],
      ["Tools", `Edits in the copy are accepted. ${commands}`],
      ["Allowed", allow.length > 0 && `${allow.join(", ")}. What you name here can reach outside the copy.`],
      ["Left out", leftOut.length > 0 && describeLeftOut(leftOut)],
      ["Hooks", hooks.length > 0 && `${hooks.join(", ")}. These hooks of yours run in every run, outside the sandbox.`],
      [
        "Plugins",
        plugins.length > 0 && `${plugins.join(", ")}. These load, with their hooks, unless an arm says no-plugin=NAME.`,
      ],
      ["Quality", describeJudging(experiment)],
      ["Rules", heldTo !== undefined && `Every arm is checked against the rules of ${displayName(heldTo.name)}.`],
      ["Estimate", describeEstimate(forecast.estimate)],
      ["Cap", `${dollars(budgetUsd)}${spent}. Claude Code checks it after each request, so ${last} may go over it.`],
      [
        "Quota",
        isSubscriber && "The runs draw on your subscription's quota. Dollars are what they would cost at API prices.",
      ],
    ]),
  ];
}

/** Each prompt in full, as it will be sent. */
export function replayDocument(tasks: Task[], passedOver: PassedOver[], wanted: number): Document {
  const rows = passedOver.slice(0, MAX_SESSIONS_NAMED).map(({ session, reason }): ResultRow => [session, reason]);
  const others = passedOver.length - rows.length;
  return [
    ...tasks.flatMap(({ name, commit, prompts }) => [
      heading(`${name}, at commit ${commit?.slice(0, 7)}`),
      verbatim(prompts.join("\n").replace(/^/gm, "  ")),
    ]),
    passedOver.length > 0 && heading("Sessions passed over"),
    labelled([...rows, ["", others > 0 && `and ${others} more`]]),
    paragraph(`${tasks.length} of the ${plural(wanted, "prompt")} asked for. --drop NAME leaves one out.`, "dim"),
  ];
}
