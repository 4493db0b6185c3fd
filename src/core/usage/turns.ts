import type { Line, LineText, ReplyLine } from "../host/transcript-line.ts";
import { has } from "../host/versions.ts";
import { sessionStyle } from "../session/session-style.ts";
import { type Conversation, type Place, START } from "./conversation.ts";
import { originOf } from "./follow.ts";

/** One prompt, and the last message in answer to it. */
export interface Turn {
  session: string;
  /** The same in a fork's copy, and in a conflict copy. */
  key: number;
  /** Certainly copied from another session. */
  copied: boolean;
  /** From 1. */
  index: number;
  /** Of the prompt, in seconds since the epoch. */
  time: number;
  cwd?: string;
  prompt: string;
  promptHasImage: boolean;
  reply: string;
  /** Of the last message. */
  style: string;
  version: string | null;
  model: string;
  afterCompaction: boolean;
  /** What hooks added to the prompt. */
  contexts: string[];
  /** False where it was interrupted, or ended on a tool call. */
  finished: boolean;
}

/** A line that holds text, and where it is in the file. */
export interface Passage {
  line: Line;
  start: number;
  end: number;
  /** Differs between two messages. */
  message: number;
}

/** The lines of one turn, and the place of its last reply. */
interface TurnPassages {
  prompt?: Passage;
  contexts: Passage[];
  reply: Passage[];
  place: Place;
}

type ReadText = (passage: Passage) => LineText;

function turnOf(conversation: Conversation, index: number, passages: TurnPassages, read: ReadText): Turn {
  const { place, contexts, reply } = passages;
  const last = reply.at(-1)?.line as ReplyLine;
  const opening = passages.prompt?.line.kind === "prompt" ? passages.prompt.line : last;
  const { name, version } = sessionStyle({ transcript: place.style, version: last.version }).sent;
  const prompt = passages.prompt && read(passages.prompt);
  const hasText = (line: Line): boolean => line.kind === "reply" && line.counts.proseBytes > 0;
  return {
    session: conversation.session.id,
    key: last.weakId ? (last.uuid ?? last.id) : last.id,
    copied: originOf(conversation, last) === "copied",
    index,
    time: opening.time,
    cwd: opening.cwd ?? (conversation.session.project || undefined),
    prompt: prompt?.texts.join("\n") ?? "",
    promptHasImage: prompt?.hasImage ?? false,
    reply: reply.flatMap((passage) => (hasText(passage.line) ? read(passage).texts : [])).join("\n"),
    style: name,
    version,
    model: last.model,
    afterCompaction: place.isCompacted,
    contexts: contexts.flatMap((passage) => read(passage).texts),
    // Old hosts record no stop reason.
    finished: last.stop ? last.stop !== "tool_use" : hasText(last) && !has(last.version, "styleMarkers"),
  };
}

/** The answered turns of a finished conversation, from the prompts, contexts and replies that were met in reading it. */
export function* turnsOf(conversation: Conversation, passages: Passage[], read: ReadText): Generator<Turn> {
  const turns = new Map<number, TurnPassages>();
  const seen = new Set<number>();
  for (const passage of passages) {
    const { kind, uuid = 0 } = passage.line;
    const place = conversation.places.get(uuid);
    if (!place || seen.has(uuid)) continue;
    seen.add(uuid);
    const turn = turns.get(place.turn) ?? { contexts: [], reply: [], place: START };
    turns.set(place.turn, turn);
    const { contexts, reply } = turn;
    if (kind === "prompt") turn.prompt = passage;
    else if (kind === "reply") {
      if (reply[0]?.message !== passage.message) reply.length = 0;
      reply.push(passage);
      turn.place = place;
    } else if (reply.length === 0) contexts.push(passage);
  }
  let index = 0;
  for (const turn of turns.values()) if (turn.reply.length > 0) yield turnOf(conversation, ++index, turn, read);
}
