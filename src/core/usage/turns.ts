import type { Text } from "../checks/kinds.ts";
import { rulesNoteIn } from "../host/context-marks.ts";
import type { Line, LineText, ReplyLine } from "../host/transcript-line.ts";
import { has } from "../host/versions.ts";
import { sessionStyle } from "../session/session-style.ts";
import { type Conversation, type Place, START } from "./conversation.ts";
import { originOf } from "./follow.ts";

/** A message that was shown to the user. */
export interface Message extends Text {
  /** The same in a fork's copy. */
  key: number;
  /** Narration comes before a tool call, and the reply ends a finished turn. An aside was followed by a Stop hook, or cut off. */
  kind: "narration" | "aside" | "reply";
}

/** One prompt, and the messages in answer to it. */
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
  /** Without what was pasted, which says nothing of the user's language. */
  typed: string;
  promptHasImage: boolean;
  /** The text of the last message. */
  reply: string;
  /** Every message that has text, readable or not, in order. */
  messages: Message[];
  /** Of the last message. */
  style: string;
  voice?: string;
  version: string | null;
  model: string;
  afterCompaction: boolean;
  /** What hooks added to the prompt. */
  contexts: string[];
  /** The rules on writing, as our hooks had last worded them to the model. Empty where it had been told none. */
  rulesNote: string;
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
  contexts: string[];
  rulesNote?: string;
  /** The lines of each response. */
  responses: Passage[][];
  place: Place;
}

type ReadText = (passage: Passage) => LineText;

const hasText = (line: Line): boolean => line.kind === "reply" && line.counts.proseBytes > 0;
const narrates = (line: Line): boolean => line.kind === "reply" && line.narrates === true;
const keyOf = ({ weakId, uuid, id }: ReplyLine): number => (weakId ? (uuid ?? id) : id);
const lastLineOf = (response: Passage[] = []): ReplyLine => response.at(-1)?.line as ReplyLine;

function messageOf(response: Passage[], isReply: boolean, read: ReadText): Message {
  const last = lastLineOf(response);
  // Old hosts record no stop reason, but each tool call is a line after the text.
  const isNarration = last.stop ? last.stop === "tool_use" : !hasText(last);
  const said = response.flatMap((passage) => (hasText(passage.line) || narrates(passage.line) ? read(passage) : []));
  const notes = isReply ? [] : said.flatMap(({ notes = [] }) => notes);
  return {
    key: keyOf(last),
    kind: isReply ? "reply" : isNarration ? "narration" : "aside",
    text: [...notes.filter(Boolean), ...said.flatMap(({ texts }) => texts)].join("\n"),
    isPartial: notes.includes("") || undefined,
  };
}

function turnOf(conversation: Conversation, index: number, passages: TurnPassages, read: ReadText): Turn {
  const { place, contexts, responses, rulesNote = "" } = passages;
  const last = lastLineOf(responses.at(-1));
  const opening = passages.prompt?.line.kind === "prompt" ? passages.prompt.line : last;
  const { name, version } = sessionStyle({ transcript: place.style, version: last.version }).sent;
  const prompt = passages.prompt && read(passages.prompt);
  // Old hosts record no stop reason.
  const finished = last.stop ? last.stop !== "tool_use" : hasText(last) && !has(last.version, "styleMarkers");
  const messages = responses.map((response) => messageOf(response, finished && response === responses.at(-1), read));
  return {
    session: conversation.session.id,
    key: keyOf(last),
    copied: originOf(conversation, last) === "copied",
    index,
    time: opening.time,
    cwd: opening.cwd ?? (conversation.session.project || undefined),
    prompt: prompt?.texts.join("\n") ?? "",
    typed: prompt?.typed ?? "",
    promptHasImage: prompt?.hasImage ?? false,
    reply: messages.at(-1)?.text ?? "",
    messages: messages.filter(({ text, isPartial }) => text.trim() || isPartial),
    style: name,
    voice: place.voice,
    version,
    model: last.model,
    afterCompaction: place.isCompacted,
    contexts,
    rulesNote,
    finished,
  };
}

/** Tool results may lie between the lines of one response, but a gateway may give one id to all. */
function continues(response: Passage[] | undefined, { line, message }: Passage): response is Passage[] {
  const last = lastLineOf(response);
  const isSame =
    line.kind === "reply" && line.id === last?.id && !line.weakId && (!last.stop || line.stop === last.stop);
  return isSame || response?.at(-1)?.message === message;
}

/** The answered turns of a finished conversation, each with the number that its lines' places have. */
export function* turnsOf(conversation: Conversation, passages: Passage[], read: ReadText): Generator<[Turn, number]> {
  const turns = new Map<number, TurnPassages>();
  const seen = new Set<number>();
  let rulesNote = "";
  for (const passage of passages) {
    const { kind, uuid = 0 } = passage.line;
    const place = conversation.places.get(uuid);
    if (!place || seen.has(uuid)) continue;
    seen.add(uuid);
    const turn = turns.get(place.turn) ?? { contexts: [], responses: [], place: START };
    turns.set(place.turn, turn);
    const { contexts, responses } = turn;
    if (kind === "prompt") turn.prompt = passage;
    else if (kind === "reply") {
      const response = responses.at(-1);
      if (continues(response, passage)) response.push(passage);
      else responses.push([passage]);
      turn.place = place;
      turn.rulesNote ??= rulesNote;
    } else {
      const { texts } = read(passage);
      if (responses.length === 0) contexts.push(...texts);
      rulesNote = rulesNoteIn(texts.join("\n\n")) ?? rulesNote;
    }
  }
  let index = 0;
  for (const [number, turn] of turns)
    if (turn.responses.length > 0) yield [turnOf(conversation, ++index, turn, read), number];
}
