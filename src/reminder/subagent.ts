import type { HookAnswer, HookInput } from "../claude/hook.ts";
import { runningLaunch } from "../claude/launch.ts";
import { resolveInForce } from "../styles/intent.ts";
import { subagentReminderOf } from "./text.ts";

export async function onSubagentStart({ cwd }: HookInput): Promise<HookAnswer> {
  const { style } = await resolveInForce(runningLaunch({ cwd }));
  return { context: style?.subagents ? subagentReminderOf(style) : undefined };
}
