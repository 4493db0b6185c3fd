import { resolve } from "node:path";
import type { HookAnswer, HookInput } from "../claude/hook.ts";
import { realPath } from "../disk/read.ts";
import { appendToList } from "../disk/state.ts";
import { PLAN_APPROVAL, readSession, readsPath, saveSession } from "../reminder/session.ts";
import { asString } from "../text/json.ts";

/** Claude Code calls this only after a tool succeeded, which for ExitPlanMode means that the user approved. */
export function afterTool({ tool, toolInput, session, agent, cwd }: HookInput): HookAnswer {
  const file = asString(toolInput.file_path);
  if (tool === "Read" && file) appendToList(readsPath(session, agent), realPath(resolve(cwd ?? "", file)));
  if (tool === "ExitPlanMode" && !agent) saveSession(session, { ...readSession(session), approved: [PLAN_APPROVAL] });
  return {};
}
