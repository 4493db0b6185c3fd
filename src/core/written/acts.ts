import type { Kind } from "../checks/kinds.ts";
import { UNSEEN } from "../shell/words.ts";
import { asArray, asRecord, asString } from "../text/json.ts";
import { fileName, withSlashes } from "../text/path.ts";
import {
  type Act,
  type Call,
  commandOf,
  EDITING_TOOLS,
  fileOf,
  mayChangeText,
  mayPublish,
  type Sources,
} from "./call.ts";
import { type Change, changesOf, fromHunk } from "./changes.ts";

// The one way from a tool call to what it did.

const WORD = /[A-Za-z0-9\u00c0-\u1fff]{2,}|[^\s!-~]/g;
const TYPED_SHARE = 0.75;

/**
 * In auto mode Claude Code records what a command changed. That takes in the work of formatters, generators and
 * `git checkout`, so a line is Claude's only where the command holds most of its new words.
 */
function typedPart(change: Change, command: string): Change {
  const old = new Set(change.removed.join(" ").match(WORD));
  const isTyped = (line: string): boolean => {
    const words = (line.match(WORD) ?? []).filter((word) => !old.has(word));
    const typed = words.filter((word) => command.includes(word));
    return command.includes(line.trim()) || (words.length > 0 && typed.length >= words.length * TYPED_SHARE);
  };
  return { ...change, added: new Map([...change.added].filter(([, line]) => isTyped(line))) };
}

function recordedChanges(call: Call): Change[] {
  return asArray(asRecord(asRecord(call.result).bashEditDiff).files).flatMap((entry) => {
    const { filePath, hunks } = asRecord(entry);
    const file = withSlashes(asString(filePath) ?? "");
    return asArray(hunks).map((hunk) => ({ file, ...fromHunk(hunk) }));
  });
}

/** What a command did, given what following it showed. Where that failed, all that it may have published is unreadable. */
export function actsOfCommand(call: Call, followed: Act[] | undefined): Act[] {
  const acts = followed ?? mayPublish(commandOf(call)).map((kind): Act => ({ did: "publish", kind, body: UNSEEN }));
  const recorded = recordedChanges(call);
  const typed = recorded.map((change) => typedPart(change, commandOf(call)));
  const named = new Set(acts.map(fileOf));
  // The record names files by their real paths, and the command may not.
  const tellsOf = (act: Act, { file }: Change): boolean =>
    named.has(file) ? file === fileOf(act) : fileName(file) === fileName(fileOf(act));
  const partlyTyped = recorded.filter(({ added }, index) => added.size !== typed[index]?.added.size);
  const isRecorded = (act: Act): boolean =>
    recorded.some((change) => tellsOf(act, change)) &&
    !(act.did === "obscure" && partlyTyped.some((change) => tellsOf(act, change)));
  const lost: Act[] = followed || !mayChangeText(commandOf(call)) ? [] : [{ did: "obscure", file: UNSEEN }];
  return [
    ...acts.filter((act) => !isRecorded(act)),
    ...lost,
    ...typed.map((change): Act => ({ did: "change", change })),
  ];
}

/** The shell's parser is loaded only for a command that may bear on some of `kinds`. */
export async function actsOf(call: Call, sources: Sources, kinds: readonly Kind[]): Promise<Act[]> {
  if (EDITING_TOOLS.includes(call.tool)) return changesOf(call, sources).map((change) => ({ did: "change", change }));
  const command = commandOf(call);
  const wantsFiles = kinds.includes("comment") || kinds.includes("markdown");
  const matters = mayPublish(command).some((kind) => kinds.includes(kind)) || (wantsFiles && mayChangeText(command));
  return actsOfCommand(call, matters ? (await import("./command.ts")).followCall(call, sources)?.acts : []);
}
