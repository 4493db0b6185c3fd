import { asAmount, asRecord, asString, type JsonRecord } from "../text/json.ts";

/** What Claude Code tells a statusline, less what is misleading. Anything may be missing. */
export interface StatusInput {
  transcript?: string;
  dir?: string;
  cwd?: string;
  version?: string;
  /** The raw setting, whether or not it loads. */
  configured?: string;
  costUsd?: number;
  model?: string;
  contextPercent?: number;
  /** Whether the conversation has a reply, which a fork's may have before its transcript exists. */
  hasReply?: boolean;
  /** Of Claude Code, where that is not the process that started us. */
  pid?: number;
}

export function statusInputOf(payload: JsonRecord): StatusInput {
  const context = asRecord(payload.context_window);
  const lastOutput = asAmount(context.total_output_tokens);
  return {
    transcript: asString(payload.transcript_path),
    dir: asString(asRecord(payload.workspace).project_dir),
    cwd: asString(payload.cwd),
    version: asString(payload.version),
    configured: asString(asRecord(payload.output_style).name),
    costUsd: asAmount(asRecord(payload.cost).total_cost_usd),
    model: asString(asRecord(payload.model).display_name),
    contextPercent: asAmount(context.used_percentage),
    hasReply: lastOutput === undefined ? undefined : lastOutput > 0 && context.current_usage !== null,
  };
}
