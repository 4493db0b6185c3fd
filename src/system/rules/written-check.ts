import type { Answer, HookInput } from "../../core/host/hook.ts";
import { type Offence, objectTo } from "../../core/rules/objections.ts";
import { kindOf, type TextRule, type Verdict, WRITTEN_KINDS } from "../../core/style/rules.ts";
import type { Call, Sources, Written } from "../../core/written/call.ts";
import { writtenBy } from "../../core/written/written.ts";
import type { Context } from "../context.ts";
import { readText } from "../disk/read.ts";
import { addFileNote, fileNotesOf, memoryProblem } from "../session/memory.ts";
import { within } from "./deadline.ts";

const READING_MS = 2000;

export function offenceOf(written: Written, rules: TextRule[], verdict?: Verdict): Offence {
  const { broken = [], unchecked = [`The ${written.kind} text cannot be read.`] } = verdict ?? {};
  const actions = broken.map(({ number }) => rules.find((rule) => rule.number === number)?.action);
  return { ...written, text: written.text ?? "", broken, unchecked, actions };
}

/** Each text that a call adds, of the kinds that have rules, with what it broke. One that cannot be read broke nothing. */
export async function checkCall(
  { home }: Context,
  call: Call,
  rules: TextRule[],
  promptLanguage?: string,
): Promise<Offence[]> {
  const kinds = WRITTEN_KINDS.filter((kind) => rules.some((rule) => kindOf(rule) === kind));
  const sources: Sources = { readFile: readText, inTime: (work) => within(READING_MS, work), home };
  const written = await writtenBy(call, sources, kinds);
  if (written.length === 0) return [];
  const checker = await (await import("./reply-check.ts")).checkerOf(rules);
  return written.map((one) => {
    const { kind, text } = one;
    return offenceOf(one, rules, text === null ? undefined : checker.text({ kind, text }, promptLanguage).verdict);
  });
}

/** What a hook says of a call's prose. It goes by what that agent was told before, and adds to it. */
export async function answerCall(
  context: Context,
  { session, agent, tool = "", toolInput, toolResponse, cwd = context.cwd }: HookInput,
  rules: TextRule[],
  promptLanguage?: string,
): Promise<Answer> {
  const texts = await checkCall(context, { tool, input: toolInput, result: toolResponse, cwd }, rules, promptLanguage);
  if (texts.length === 0) return {};
  const heard = fileNotesOf(context, session).flatMap((note) =>
    note.kind === "objection" && note.agent === agent ? note : [],
  );
  const { answer, objections } = objectTo(texts, heard, tool !== "Bash" || !memoryProblem(context));
  for (const objection of objections) addFileNote(context, session, { kind: "objection", agent, ...objection });
  return answer;
}
