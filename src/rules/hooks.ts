import type { HookAnswer, HookInput } from "../claude/hook.ts";
import { runningLaunch } from "../claude/launch.ts";
import { readSession, saveSession } from "../reminder/session.ts";
import { resolveInForce } from "../styles/intent.ts";
import { driftIn } from "./drift.ts";

/** Most styles have no rules, so the code that checks a call is loaded only when one does. */

export async function beforeTool(input: HookInput): Promise<HookAnswer> {
  const { style, resolution } = await resolveInForce(runningLaunch({ cwd: input.cwd }));
  return style?.rules?.write.length ? (await import("./guard.ts")).guard(input, style, resolution) : {};
}

/** Blocks nothing: a broken `reply` rule is kept for the next prompt to carry. */
export async function afterReply(input: HookInput): Promise<HookAnswer> {
  const { style } = await resolveInForce(runningLaunch({ cwd: input.cwd }));
  const facts = style?.rules?.reply.length ? driftIn(input.reply, style.rules.reply) : [];
  const before = readSession(input.session);
  const drift = style && facts.length > 0 ? { style: style.name, facts } : undefined;
  saveSession(input.session, { ...before, replied: true, drift }, before);
  return {};
}
