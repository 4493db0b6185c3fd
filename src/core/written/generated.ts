import type { Change } from "./changes.ts";
import { isMarkdown } from "./markdown.ts";

const GENERATED_NAME =
  /\/node_modules\/|(\.(min|pb|g|gen|generated|designer)|_pb2(_grpc)?)\.\w+$|[.-]lock\.(json|ya?ml|hcl)$|\.lock$/i;
const HEADER_CHARACTERS = 1000;

/** The comments and blank lines that a file opens with. A generator's own source has the mark further down. */
const HEADER = /^(?:\s*(?:\/\*[\s\S]*?\*\/|<!--[\s\S]*?-->|"""[\s\S]*?"""|(?:\/\/|#|--|<\?).*))+/;

/** A line that says so of its own file. One that only talks about generated code does not count. */
const MARK = new RegExp(
  String.raw`^[\s/*#<!"-]*(?:${[
    "@generated\\b|auto-generated>",
    String.raw`(?:(?:warning|note):? )?(?:(?:this )?(?:file|code) (?:is |was |has been )?)?(?:auto-?|automatically )?generated(?= ?[^\w\s]| (?:by|from|with|using|via|file|code|source|and|on|at|in|for|automatically|do)\b).*\bdo not (?:edit|modify)`,
    String.raw`do not (?:edit|modify)\b.*generated`,
    String.raw`(?:this (?:file|code) (?:is|was|has been) )?(?:auto-?|automatically )generated(?:\W*$|[.,!] | (?:by|from|with|using|file)\b)`,
  ].join("|")})`,
  "im",
);

export function isGenerated({ file, text, firstLine, readAs }: Change): boolean {
  if (GENERATED_NAME.test(file)) return true;
  const opening = firstLine === 1 && !readAs ? text.slice(0, HEADER_CHARACTERS) : "";
  // In Markdown a # opens a heading.
  const header = isMarkdown(file) ? opening.match(/<!--[\s\S]*?-->/g)?.join("\n") : HEADER.exec(opening)?.[0];
  return MARK.test(header ?? "");
}
