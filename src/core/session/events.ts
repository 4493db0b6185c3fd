import type { Answer } from "../host/hook.ts";
import type { Match } from "../rules/decide.ts";
import type { Verdict } from "../rules/verdict.ts";
import type { SessionMemory } from "./memory.ts";

// What the hooks tell a session's memory of, and what they get back.

/** What a start and a prompt both come with. */
export interface Opening {
  /** The text of the session's style. */
  body: string;
  /** The style that the settings files name. */
  configured: string;
  /** The mod repeats the style's reminder with every prompt. */
  modReminds?: boolean;
  /** Why the setting does not load what it names, with the fix. */
  loadingProblem?: string;
}

export interface StartEvent extends Opening {
  kind: "start";
  source: string;
  /** A fork may bring a pin that only the mod knows of, and the mod loads after a process's first hook. */
  awaitsPin?: boolean;
  /** Why nothing can be remembered. */
  storageProblem?: string;
  instructionFiles?: string[];
}

export interface PromptEvent extends Opening {
  kind: "prompt";
  turn?: string;
  /** Undefined where a notice or another agent starts the turn. */
  text?: string;
  language?: string;
  settingsKey: string;
  version?: string;
  hasMod?: boolean;
  /** The hook for the start of this session never ran, as when the plugin was still being built. */
  missedStart?: boolean;
  /** From the transcript: whether it has a reply, and whether a restored text is in force at its end. */
  hasReply?: boolean;
  holdsRestoration?: boolean;
}

export interface ToolEvent {
  kind: "tool";
  turn?: string;
  /** The rules that cover the call, and the files that its author has read whole. */
  matches?: Match[];
  reads?: string[];
  /** What is said of the prose that the call writes. */
  onProse?: Answer;
  storageProblem?: string;
}

export type SessionEvent =
  | StartEvent
  | PromptEvent
  | ToolEvent
  | { kind: "plan-approved"; turn?: string }
  /** What was said before the latest tool calls. `next` is the place in the transcript up to which it was read. */
  | { kind: "narration"; verdict?: Verdict; next?: number }
  /** No `verdict` where the turn was not checked. */
  | { kind: "reply"; verdict?: Verdict }
  | { kind: "subagent"; body: string };

export interface Step {
  memory: SessionMemory;
  answer: Answer;
}
