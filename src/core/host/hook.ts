import { asAmount, asRecord, asString, type JsonRecord } from "../text/json.ts";
import { asPath } from "../text/path.ts";
import { userWordsIn } from "./user-words.ts";

/** Past this, Claude Code gives the model a preview in place of the text. */
export const MAX_CONTEXT_CHARACTERS = 10_000;

/** What Claude Code gives a hook on stdin. */
export interface HookInput {
  session: string;
  transcript?: string;
  cwd?: string;
  /** The id of the prompt that is being answered. */
  turn?: string;
  /** Set inside a subagent. */
  agent?: string;
  /** Why a session starts, and why it ends. */
  source?: string;
  reason?: string;
  /** What the user typed. Undefined where a notice or another agent starts the turn. */
  prompt?: string;
  reply: string;
  tool?: string;
  toolInput: JsonRecord;
  toolResponse: JsonRecord;
  /** What a tool printed, where it failed. */
  toolError?: string;
  file?: string;
}

export interface Answer {
  /** For the model. */
  text?: string;
  /** For the user, a line each. */
  notices?: (string | undefined)[];
  /** Never `allow`, which would skip the permission check. */
  decision?: { action: "deny" | "ask"; reason: string };
}

export const hookInputOf = (values: JsonRecord, sessionOtherwise = "unknown"): HookInput => ({
  session: asString(values.session_id) || sessionOtherwise,
  transcript: asPath(values.transcript_path),
  cwd: asPath(values.cwd),
  turn: asString(values.prompt_id),
  agent: asString(values.agent_id),
  source: asString(values.source),
  reason: asString(values.reason),
  prompt: userWordsIn(asString(values.prompt) ?? "")?.typed,
  reply: asString(values.last_assistant_message) ?? "",
  tool: asString(values.tool_name),
  toolInput: asRecord(values.tool_input),
  toolResponse: asRecord(values.tool_response),
  toolError: asString(values.error),
  file: asPath(values.file_path),
});

export function hookOutputOf(hookEventName: string, { text, notices = [], decision }: Answer): string | undefined {
  const lines = notices.filter(Boolean).map((notice) => `onstyle: ${notice}`);
  if (!text && lines.length === 0 && !decision) return undefined;
  const specific = {
    hookEventName,
    additionalContext: text || undefined,
    permissionDecision: decision?.action,
    permissionDecisionReason: decision?.reason,
  };
  return JSON.stringify({
    systemMessage: lines.join("\n") || undefined,
    hookSpecificOutput: text || decision ? specific : undefined,
  });
}

/** The lines that a Read showed, counted from 1. Without `last`, it ran to the end of the file. */
export function linesRead({ toolInput, toolResponse }: HookInput): { first: number; last?: number } {
  // Some pages of a PDF cannot be set against its lines.
  if (toolInput.pages) return { first: 1, last: 0 };
  const { startLine, numLines, totalLines } = asRecord(toolResponse.file);
  const first = asAmount(startLine ?? toolInput.offset) || 1;
  const count = asAmount(numLines ?? toolInput.limit) ?? Infinity;
  const last = first + count - 1;
  return last < (asAmount(totalLines) ?? Infinity) ? { first, last } : { first };
}
