import type { HookInput } from "../../core/host/hook.ts";
import { type Standing, stillHolds } from "../../core/session/standing.ts";
import type { SessionState } from "../../core/session/state.ts";
import type { Facts, SessionEvent } from "../../core/session/step.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import { oneLine } from "../../core/style/problem.ts";
import { loadsNothing, unreadRootLayer } from "../../core/style/resolve.ts";
import { followsPrompt } from "../../core/style/rules.ts";
import type { Context } from "../../system/context.ts";
import { ruleNotice } from "../../system/rules/problems.ts";
import type { Memory } from "../../system/session/memory.ts";
import type { Survey } from "../../system/session/outlook.ts";
import { latestPinIn, readPin } from "../../system/session/pins.ts";
import { bodyOf } from "../../system/styles/catalogue.ts";

/** All that is known before an event's own facts are gathered. */
export interface Scene extends Survey {
  context: Context;
  input: HookInput;
  memory: Memory;
  state: SessionState;
  standing: Standing;
}

const loadReplyCheck = (): Promise<typeof import("../../system/rules/reply-check.ts")> =>
  import("../../system/rules/reply-check.ts");

async function loadingProblem({ context, resolution }: Scene): Promise<string | undefined> {
  const [problem] = (await import("../../system/styles/problems.ts")).loadingProblems(context, resolution);
  return problem && oneLine(problem);
}

function mayNotLoad({ resolution, standing }: Scene): boolean {
  if (standing.basis !== "settings") return false;
  if (loadsNothing(resolution) && !standing.dropped) return !stillHolds(standing.host, resolution.configured);
  const isHidden = resolution.layers.some((layer) => layer.void) || unreadRootLayer(resolution) !== undefined;
  return isHidden || loadsNothing(resolution);
}

/** A fork's hook is not told of its parent, so the last pin in this pane or folder stands in. */
function pinOnFile({ context, input, resolution }: Scene): string | undefined {
  return input.source === "fork" ? latestPinIn(context, resolution.launch.dir) : readPin(context, input.session);
}

async function startFacts(scene: Scene): Promise<Partial<Facts>> {
  const { context, memory, resolution, standing } = scene;
  const [mistake] = overlayMistakes(context, resolution.overlays).map(oneLine);
  return {
    awaitsPin: standing.dropped && !scene.mod && Boolean(pinOnFile(scene)),
    loadingProblem: mayNotLoad(scene) ? await loadingProblem(scene) : undefined,
    ruleProblem: mistake ?? (standing.style && ruleNotice(context, standing.style, resolution.launch.dir)),
    storageProblem: standing.style?.rules?.write.length ? memory.problem() : undefined,
    instructionFiles: memory.instructionFiles(),
  };
}

async function promptFacts(scene: Scene): Promise<Partial<Facts>> {
  const { context, input, state, resolution, outlook, hasReply, standing } = scene;
  const rules = standing.style?.rules?.reply ?? [];
  const languages = followsPrompt(rules) ? await loadReplyCheck() : undefined;
  const mayDiffer = input.transcript && (state.toldWithPrompt || state.unchecked);
  const history = mayDiffer ? await import("../../system/history/keep.ts") : undefined;
  return {
    hasReply,
    promptLanguage: await languages?.promptLanguageOf(input.prompt ?? "", rules),
    holdsRestoration: await history?.holdsRestoration(context, input.transcript ?? "", resolution.launch.flags.resume),
    loadingProblem: outlook.intent && (await loadingProblem(scene)),
  };
}

async function toolFacts({ context, input, memory, resolution, standing }: Scene): Promise<Partial<Facts>> {
  const rules = standing.style?.rules?.write ?? [];
  if (rules.length === 0) return {};
  const { matches } = (await import("../../system/rules/matches.ts")).inspectCall(context, input, rules, resolution);
  return matches.length === 0 ? {} : { matches, reads: memory.wholeReads(), storageProblem: memory.problem() };
}

async function replyFacts({ input, state, standing }: Scene): Promise<Partial<Facts>> {
  const rules = standing.style?.rules?.reply ?? [];
  if (rules.length === 0 || !input.reply.trim()) return {};
  const check = await (await loadReplyCheck()).replyChecker(rules);
  return { check: check(input.reply, state.promptLanguage) };
}

export async function factsFor({ kind }: SessionEvent, scene: Scene): Promise<Facts> {
  const { standing, outlook, mod } = scene;
  const facts: Facts = { ...standing, version: outlook.version, modReminds: mod?.reminds };
  if (kind === "tool") return { ...facts, ...(await toolFacts(scene)) };
  if (kind === "reply") return { ...facts, ...(await replyFacts(scene)) };
  facts.body = standing.style && bodyOf(standing.style);
  if (kind === "start") return { ...facts, ...(await startFacts(scene)) };
  return kind === "prompt" ? { ...facts, ...(await promptFacts(scene)) } : facts;
}
