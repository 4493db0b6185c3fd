import { asRecord, asString, type JsonRecord } from "../text/json.ts";
import type { HookEvent } from "./registration.ts";
import { readPayload, runEntry } from "./stdio.ts";

/** Past this, Claude Code gives the model a preview in place of the text. */
export const MAX_CONTEXT_CHARACTERS = 10_000;

export interface HookInput {
  session: string;
  transcript?: string;
  cwd?: string;
  /** Set inside a subagent. */
  agent?: string;
  source?: string;
  /** Undefined where a background task's notice, not the user, starts the turn. */
  prompt?: string;
  reply: string;
  tool?: string;
  toolInput: JsonRecord;
  file?: string;
}

export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** For the user. */
  notice?: string;
  /** Never `allow`, which would skip the permission check. */
  decision?: { action: "deny" | "ask"; reason: string };
}

const inputOf = (values: JsonRecord): HookInput => ({
  session: asString(values.session_id) || process.env.CLAUDE_CODE_SESSION_ID || "unknown",
  transcript: asString(values.transcript_path),
  cwd: asString(values.cwd),
  agent: asString(values.agent_id),
  source: asString(values.source),
  prompt: asString(values.prompt)?.startsWith("<task-notification>") ? undefined : (asString(values.prompt) ?? ""),
  reply: asString(values.last_assistant_message) ?? "",
  tool: asString(values.tool_name),
  toolInput: asRecord(values.tool_input),
  file: asString(values.file_path),
});

function outputOf(hookEventName: HookEvent, { context, notice, decision }: HookAnswer): string | undefined {
  if (!context && !notice && !decision) return undefined;
  const specific = {
    hookEventName,
    additionalContext: context || undefined,
    permissionDecision: decision?.action,
    permissionDecisionReason: decision?.reason,
  };
  return JSON.stringify({
    systemMessage: notice ? `onstyle: ${notice}` : undefined,
    hookSpecificOutput: context || decision ? specific : undefined,
  });
}

export function runHook(event: HookEvent, handle: (input: HookInput) => HookAnswer | Promise<HookAnswer>): void {
  void runEntry(event, async () => {
    const input = inputOf(readPayload(event).values);
    if (process.argv.includes("--plugin") && (await import("./plugin-hook.ts")).runsFromSettings(event, input.cwd)) {
      return undefined;
    }
    return outputOf(event, await handle(input));
  });
}
