import { isPublished, type Kind } from "../../core/checks/kinds.ts";
import type { Answer, HookInput } from "../../core/host/hook.ts";
import { objectTo } from "../../core/rules/objections.ts";
import type { SessionMemory } from "../../core/session/memory.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { TextRule } from "../../core/style/rules.ts";
import { actsOf } from "../../core/written/acts.ts";
import { type Act, callOf, type Sources } from "../../core/written/call.ts";
import { textsLeftBy } from "../../core/written/left.ts";
import type { Context } from "../context.ts";
import { addFileNote, fileNotesOf, memoryProblem } from "../session/memory.ts";
import { projectFilesOf } from "./project-files.ts";
import { sourcesAfter } from "./sources.ts";

// The source for one tool call, and what a hook says of its texts.

/** All that the model typed into a call. */
export const typedIn = (value: unknown): string =>
  typeof value === "string"
    ? value
    : Object.values(value ?? {})
        .map(typedIn)
        .join("\n");

/** A call as a hook sees it, with the kinds of text that are checked at this point. */
export interface HookCall {
  context: Context;
  input: HookInput;
  memory: SessionMemory;
  rules: TextRule[];
  kinds: Kind[];
  sources: Sources;
}

/** The answer goes by what that agent was told before, and adds to it. */
export async function answerOnActs(hookCall: HookCall, acts: Act[]): Promise<Answer> {
  const { context, input, memory, rules, kinds, sources } = hookCall;
  const left = textsLeftBy(acts, sources, kinds);
  if (left.length === 0) return {};
  const texts = await (await import("./checker.ts")).checkTexts(left, rules, memory.promptLanguage);
  const { session, agent, toolInput } = input;
  const heard = fileNotesOf(context, session).flatMap((note) =>
    note.kind === "objection" && note.agent === agent ? note : [],
  );
  const canRemember = !texts.some(({ text }) => isPublished(text.kind)) || !memoryProblem(context);
  // A task's notice gets a new prompt id, so the turn is the one that the user's last prompt started.
  const turn = memory.turn?.id ?? input.turn;
  const { answer, objections } = objectTo(texts, { typed: typedIn(toolInput), heard, turn, canRemember });
  for (const objection of objections) addFileNote(context, session, { kind: "objection", agent, ...objection });
  return answer;
}

/** Comments and documents are checked once they are written. */
export async function answerAfterCall(hookCall: Omit<HookCall, "sources">, settings: Resolution): Promise<Answer> {
  const { context, input, kinds } = hookCall;
  const sources = sourcesAfter(projectFilesOf(context, settings));
  return answerOnActs({ ...hookCall, sources }, await actsOf(callOf(input, context.cwd), sources, kinds));
}
