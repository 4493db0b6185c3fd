import { readState, statePath, writeState } from "../disk/state.ts";

/** What our hooks remember of a session. It holds no prompt or reply text. */
export interface SessionState {
  /** A fork whose copied history we have not yet looked at. */
  unchecked?: boolean;
  /** The style that Claude Code loaded at the last start. Old hosts keep its text through a switch. */
  startedWith?: string;
  /** The model has been told of some style since the context was last emptied. */
  styled?: boolean;
  /** Our last word on the style: a restored text's hash, or `reset`. Unset while Claude Code's own word stands. */
  told?: string;
  /** Set where that word came with a prompt, which a rewind can take back. */
  toldWithPrompt?: boolean;
  /** Hashes of the restored texts given at session starts. Claude Code drops a repeat. */
  given?: string[];
  /** Hash of the last notice, so that the user sees each once. */
  noticed?: string;
  /** Instruction files that the last compaction dropped. */
  lostFiles?: string[];
  /** There is a reply that a go-ahead could answer. */
  replied?: boolean;
  /** The approvals that hold for this turn, as `rules/approval.ts` names them. */
  approved?: string[];
  /** How the last reply broke a style's rules. */
  drift?: { style: string; facts: string[] };
}

/** A plan approved in plan mode meets every rule's `approval`. */
export const PLAN_APPROVAL = "plan";

export const readSession = (id: string): SessionState | undefined => readState(statePath("sessions", id));

export function saveSession(id: string, state: SessionState, before?: SessionState): void {
  if (JSON.stringify(state) !== JSON.stringify(before)) writeState(statePath("sessions", id), state);
}

/** The files that were read since the last compaction, by the main conversation or by one subagent. */
export const readsPath = (id: string, agent?: string): string => statePath("reads", agent ? `${id}-${agent}` : id);

/** What `onstyle run` pinned a session to: a style's name, or the path of its file. */
export const pinPath = (id: string): string => statePath("pins", id);

/** The nested CLAUDE.md files and path-scoped rules that the session has loaded. */
export const instructionsPath = (id: string): string => statePath("instructions", id);
