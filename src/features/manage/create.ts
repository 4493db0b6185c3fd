import jsYaml from "js-yaml";
import type { FileScope } from "../../core/host/layers.ts";
import { factsOf } from "../../core/style/facts.ts";
import { readFrontmatter } from "../../core/style/frontmatter.ts";
import type { Problem } from "../../core/style/problem.ts";
import { asBody, MAX_STYLE_BYTES, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import type { JsonRecord } from "../../core/text/json.ts";
import type { Context } from "../../system/context.ts";
import { ruleProblems } from "../../system/rules/problems.ts";
import { findStyle, meansFile, resolveHere } from "../../system/styles/find.ts";
import { readStyleFile } from "../../system/styles/first-read.ts";
import { starterFile } from "../../system/styles/starters.ts";
import { addStyleFile, checkName, overlayHint } from "./add.ts";

export interface NewStyle {
  description?: string;
  scope?: FileScope;
  from?: string;
}

export interface Created {
  name: string;
  file: string;
  /** Another file with the same name. */
  twin: string | null;
  /** For a copy of a built-in, which holds only our summary of it. */
  hint: string | null;
  problems: Problem[];
}

interface Source {
  header: JsonRecord;
  body: string;
  isBuiltIn?: boolean;
}

const BLANK = "Lead with the result, then give the detail that the reader needs in order to act on it.";

function sourceIn(file: string): Source {
  const { text } = readStyleFile(file);
  const { data, content } = readFrontmatter(text);
  const { "force-for-plugin": _, ...header } = data;
  return { header, body: asBody(content) };
}

function sourceOf(context: Context, styles: Style[], name: string, from: string | undefined): Source {
  if (from !== undefined && meansFile(styles, from)) return sourceIn(from);
  const starter = styles.some((style) => style.name === from) ? undefined : starterFile(context, from ?? name);
  if (starter) return sourceIn(starter);
  const style = from === undefined ? undefined : findStyle(context, styles, from);
  if (style?.file) return sourceIn(style.file);
  const header = { name, description: style?.description ?? `The ${name} style`, "keep-coding-instructions": true };
  // A built-in's text is Claude Code's own, so a copy starts from our summary of it.
  return { header, body: style?.reminder ?? BLANK, isBuiltIn: from !== undefined };
}

export async function createStyle(context: Context, typed: string, options: NewStyle): Promise<Created> {
  const before = await resolveHere(context);
  const name = typed.replace(/\.md$/i, "");
  checkName(context, name, before.styles);
  const { header, body, isBuiltIn } = sourceOf(context, before.styles, name, options.from);
  const keys = {
    ...header,
    ...("name" in header && { name }),
    ...(options.description !== undefined && { description: options.description }),
  };
  const yaml = jsYaml.safeDump(keys, { lineWidth: -1, noRefs: true, noCompatMode: true });
  const text = Object.keys(keys).length > 0 ? `---\n${yaml}---\n\n${body}\n` : `${body}\n`;
  if (factsOf(`${name}.md`, text).damage)
    throw new Failure("Claude Code ends the frontmatter at any ---. Take it out of the description.", 2);
  if (Buffer.byteLength(text) > MAX_STYLE_BYTES)
    throw new Failure("With its frontmatter the style would be over 1 MiB, which Claude Code skips. Shorten it.");
  const file = addStyleFile(context, before, name, text, options.scope ?? "project");

  const { styles, launch } = await resolveHere(context);
  const twin = styles.findLast((style) => style.name === name && style.file !== file)?.file ?? null;
  const problems = styles
    .filter((style) => style.file === file)
    .flatMap((style) => ruleProblems(context, style, launch.dir));
  return { name, file, twin, hint: isBuiltIn ? overlayHint(context) : null, problems };
}
