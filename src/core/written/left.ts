import { type Kind, type Text, unreadable } from "../checks/kinds.ts";
import { syntaxOf } from "../comments/syntax.ts";
import { UNSEEN } from "../shell/words.ts";
import { type Act, parsedInTime, type Sources } from "./call.ts";
import type { Change } from "./changes.ts";
import { commentsIn } from "./comments.ts";
import { withoutExempt } from "./exempt.ts";
import { statesAfter } from "./file-states.ts";
import { isGenerated } from "./generated.ts";
import { isMarkdown, markdownIn } from "./markdown.ts";
import { withGaps } from "./messages.ts";
import { inContext } from "./net-change.ts";
import { publishedTexts } from "./published.ts";

// The comments and documents that some acts leave in files.

/** A line that would be a comment in some language. */
const LOOKS_LIKE_COMMENT = /^\s*(\/\/+|\/\*+|#+|--|;+|%+|\(\*) ?[A-Za-z\u00c0-\ud7ff]+ /m;
/** Files that have no comments, whatever their lines look like. */
const HOLDS_NO_CODE = /\.(txt|json|jsonl|csv|tsv|rst|adoc|log|patch|diff|svg|snap|golden|out)$|\/(LICENSE|\w*MSG)$/i;

export const kindIn = (name: string): "markdown" | "comment" => (isMarkdown(name) ? "markdown" : "comment");

const placeOfFile = (file: string, sources: Sources): Pick<Text, "file" | "path"> =>
  file && !file.includes(UNSEEN)
    ? { file, path: sources.pathInProject(file) }
    : { file: file.replaceAll(UNSEEN, "...") };

function textsIn(whole: Change, sources: Sources): Text[] {
  const change = withoutExempt(whole);
  const { file, readAs = file, text, added, firstLine } = change;
  if (added.size === 0 || isGenerated(change)) return [];
  const kind = kindIn(readAs);
  const syntax = kind === "comment" ? syntaxOf(readAs, firstLine === 1 ? text : "") : undefined;
  const place = placeOfFile(file, sources);
  if (kind === "comment" && !syntax)
    return !HOLDS_NO_CODE.test(readAs) && LOOKS_LIKE_COMMENT.test([...added.values()].join("\n"))
      ? [unreadable(kind, place)]
      : [];
  const excerpts = parsedInTime(text, sources, () => (syntax ? commentsIn(change, syntax) : markdownIn(change)));
  // Words that were put into a line may have gone into a comment.
  if (change.isFragment && excerpts?.length === 0) return [{ kind, ...place, text, isInDoubt: true }];
  return excerpts?.map((one) => ({ kind, ...place, ...one, ...withGaps(one.text) })) ?? [unreadable(kind, place)];
}

/** A script that has no comment mark in it is taken to add no comment. */
function mayAddProse(file: string, script: string | undefined): boolean {
  if (file === UNSEEN || isMarkdown(file)) return true;
  const mark = syntaxOf(file, "")?.mark;
  return mark !== undefined && (script === undefined || script.includes(UNSEEN) || mark.test(script));
}

function fileTexts(acts: Act[], sources: Sources, kinds: readonly Kind[]): Text[] {
  const states = statesAfter(acts, sources, (change) => textsIn(change, sources).some(({ isInDoubt }) => !isInDoubt));
  return [...states].flatMap(([file, { changes, unreadScripts, isUnsettled, isBackup }]) => {
    if (isBackup || sources.isHostFile(file)) return [];
    // A command that could not be followed may have written either kind.
    if (file === UNSEEN) return [unreadable("comment"), unreadable("markdown")];
    const wanted = changes.filter(({ readAs = file }) => kinds.includes(kindIn(readAs)));
    const texts = inContext(wanted, () => sources.fileNow(file)).flatMap((change) => textsIn(change, sources));
    const isObscured = isUnsettled || unreadScripts.some((script) => mayAddProse(file, script));
    return isObscured ? [...texts, unreadable(kindIn(file), placeOfFile(file, sources))] : texts;
  });
}

/** Every text of these kinds that stands once all the acts are done. */
export const textsLeftBy = (acts: Act[], sources: Sources, kinds: readonly Kind[]): Text[] =>
  [...fileTexts(acts, sources, kinds), ...publishedTexts(acts, sources)].filter(({ kind }) =>
    kinds.includes(kind as Kind),
  );
