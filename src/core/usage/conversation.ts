import { NO_RECORD, type StyleRecord, type StyleText } from "../host/style-record.ts";
import type { Line } from "../host/transcript-line.ts";
import type { Reply } from "./reply.ts";
import { type LocalSession, sessionIdIn } from "./session.ts";

/** What holds at a line. Lines share one until something changes. */
export interface Place {
  turn: number;
  style: StyleRecord;
  /** What hooks have set since the last compaction. */
  voice?: string;
  /** The last reply ended its turn. */
  hasEnded: boolean;
  isCompacted: boolean;
}

/** How far one file has been read. */
export interface Cursor {
  offset: number;
  size: number;
  modified: number;
  /** Hash of the bytes before `offset`, which shows whether the file only grew. */
  mark: number;
  /** A last line with no line end. It is read again when the file grows. */
  tail: Line[];
  /** The file's latest reply, with the uuid and the request of its latest line. */
  latest?: { id: number; line: number; uuid: number; request: number };
}

/** All that it takes to go on reading a session, beside its replies and the places of its lines. */
export interface Progress {
  /** By file name, and MAIN_FILE for the conversation's own. */
  cursors: Record<string, Cursor>;
  turns: number;
  styleTexts: StyleText[];
  /** When the file was opened, where it says so. Earlier replies are a fork's copies. */
  opened?: number;
  /** Of the last line that was placed. */
  end: Place;
  /** Of the last line that was read, and whether something unreadable came after it. */
  lastUuid?: number;
  afterDamage: boolean;
  /** Lines that came before their parent, each with the uuid of the line before it. */
  waiting: { line: Line; after?: number }[];
}

/** One session as far as it has been read. */
export interface Conversation {
  session: Omit<LocalSession, "replies">;
  replies: Reply[];
  progress: Progress;
  /** By the hash of each line's uuid. */
  places: Map<number, Place>;
  /** The last of the replies with each id, and with each first line. */
  byId: Map<number, Reply>;
  byLine: Map<number, Reply>;
}

export const MAIN_FILE = ".";

export const START: Place = { turn: 0, style: NO_RECORD, hasEnded: false, isCompacted: false };

export const newCursor = (): Cursor => ({ offset: 0, size: 0, modified: 0, mark: 0, tail: [] });

export const newConversation = (name: string): Conversation => ({
  session: {
    name,
    id: sessionIdIn(name),
    project: "",
    root: null,
    firstTime: 0,
    lastTime: 0,
    cost: null,
    source: { bytes: 0, modified: 0 },
    unreadableLines: 0,
  },
  replies: [],
  progress: {
    cursors: { [MAIN_FILE]: newCursor() },
    turns: 0,
    styleTexts: [],
    end: START,
    afterDamage: false,
    waiting: [],
  },
  places: new Map(),
  byId: new Map(),
  byLine: new Map(),
});

export function indexReply({ byId, byLine }: Conversation, reply: Reply): void {
  byId.set(reply.id, reply);
  byLine.set(reply.line, reply);
}
