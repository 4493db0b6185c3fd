import type { HookAnswer, HookInput } from "../claude/hook.ts";
import { readList } from "../disk/state.ts";
import { PLAN_APPROVAL, readSession, readsPath } from "../reminder/session.ts";
import type { Resolution } from "../styles/resolve.ts";
import type { Style } from "../styles/style.ts";
import { printableLines } from "../text/printable.ts";
import { approvalName } from "./approval.ts";
import { decide } from "./decide.ts";
import { targetsOf, writtenPaths } from "./targets.ts";

export async function guard(input: HookInput, style: Style, resolution: Resolution): Promise<HookAnswer> {
  const targets = targetsOf(
    await writtenPaths(input.tool, input.toolInput, input.cwd ?? resolution.launch.cwd),
    resolution,
  );
  if (targets.length === 0) return {};
  const approved = readSession(input.session)?.approved ?? [];
  const { action, reason = "" } = decide(style.name, style.rules?.write ?? [], targets, {
    reads: readList(readsPath(input.session, input.agent)),
    isApproved: (rule) => approved.includes(PLAN_APPROVAL) || approved.includes(approvalName(rule)),
  });
  if (!action) return {};
  const text = printableLines(reason);
  return action === "warn"
    ? { context: `This call broke a rule, and was let through. ${text}`, notice: text }
    : { decision: { action, reason: text } };
}
