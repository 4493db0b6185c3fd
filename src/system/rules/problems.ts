import { tooLongToTell } from "../../core/session/rules-note.ts";
import type { Problem } from "../../core/style/problem.ts";
import type { WriteRule } from "../../core/style/rules.ts";
import { textRulesOf } from "../../core/style/rules.ts";
import type { Style } from "../../core/style/style.ts";
import { isInside, placeOf } from "../../core/text/path.ts";
import { printable, quoted } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { realPath, statOf } from "../disk/read.ts";
import { projectRoot } from "../host/repository.ts";
import { resolve } from "../platform.ts";

const TOO_LONG = "is too long to send to Claude, so Claude learns of it only after breaking it";

export function isReadable(root: string, file: string, { isShared }: WriteRule): boolean {
  const path = realPath(resolve(root, file));
  return Boolean(statOf(path)?.isFile()) && (!isShared || isInside(realPath(root), path));
}

export function ruleProblems(context: Context, style: Style, launchDir: string): Problem[] {
  const problem = (code: string, fault: string, fix: string): Problem => ({
    code,
    file: style.file ?? undefined,
    message: `In the style ${quoted(style.name)}, ${fault}.`,
    fix,
  });
  const outcome = style.lastGood ? "The last good rules stay in force" : "It is off";
  const mistyped = (style.rules?.errors ?? []).map((error) =>
    problem("rule-mistyped", error, `${outcome} until you correct it in ${placeOf(context, style.file)}.`),
  );
  const missing = (style.rules?.write ?? []).flatMap((rule) =>
    rule.read.flatMap((file) => {
      const root = projectRoot(launchDir);
      const fault = `rule ${rule.number} requires a read of ${printable(file)}, which is not in ${placeOf(context, root)}`;
      const fix = "That requirement is off until you create the file or correct the path.";
      return isReadable(root, file, rule) ? [] : problem("rule-file-missing", fault, fix);
    }),
  );
  const untold = tooLongToTell(textRulesOf(style.rules)).map(({ number }) =>
    problem(
      "rule-too-long",
      `rule ${number} ${TOO_LONG}`,
      "The rule is still checked. Shorten it, or use a pattern with a message.",
    ),
  );
  return [...mistyped, ...missing, ...untold];
}

export function ruleNotice(context: Context, style: Style, launchDir: string): string | undefined {
  const [first, ...others] = ruleProblems(context, style, launchDir);
  const more = others.length > 0 ? ` \`onstyle doctor\` names ${others.length} more.` : "";
  return first && `${first.message} ${first.fix}${more}`;
}
