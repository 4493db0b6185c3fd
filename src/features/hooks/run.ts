import type { HookInput } from "../../core/host/hook.ts";
import type { SessionStyle } from "../../core/session/session-style.ts";
import type { Context } from "../../system/context.ts";
import type { SessionEvidence } from "../../system/session/evidence.ts";

/** One run of a hook: what was read, and what was decided from it. */
export interface HookRun {
  context: Context;
  input: HookInput;
  evidence: SessionEvidence;
  decided: SessionStyle;
}
