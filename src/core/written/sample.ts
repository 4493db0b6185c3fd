import { isMessage, isPublished, type Kind, type Text, unreadable } from "../checks/kinds.ts";
import { syntaxOf } from "../comments/syntax.ts";
import type { Sources } from "./call.ts";
import { rewritten, tidy } from "./changes.ts";
import { textsLeftBy } from "./left.ts";
import { isMarkdown } from "./markdown.ts";
import { isGitsOwnFile, trimmed, withoutGitComments } from "./messages.ts";

// The source for a text or a file that the user hands over.

export interface Sample {
  text: string;
  /** Set where the text is a whole file, in which a comment rule looks only at the comments. */
  file?: string;
}

/** The same texts as if Claude had written the sample as this kind. */
export function textsOfSample(kind: Kind, { text, file }: Sample, sources: Sources): Text[] {
  if (isPublished(kind)) {
    const body = kind === "commit" && isGitsOwnFile(file ?? "") ? withoutGitComments(tidy(text)) : text;
    // The first line of a pull request is its title.
    const [, title, rest] = (kind === "pull-request" && /^(.*)\n?([\s\S]*)/.exec(trimmed(body))) || [];
    return textsLeftBy([{ did: "publish", kind, title, body: rest ?? body }], sources, [kind]);
  }
  if (isMessage(kind) || (kind === "comment" && !file)) return [{ kind, text }];
  if (kind === "comment" && !syntaxOf(file ?? "", tidy(text)))
    return isMarkdown(file ?? "") ? [] : [unreadable(kind, { file })];
  const readAs = kind === "markdown" && !isMarkdown(file ?? "") ? ".md" : undefined;
  const change = { file: file ?? "", readAs, ...rewritten("", tidy(text)) };
  return textsLeftBy([{ did: "change", change }], sources, [kind]);
}
