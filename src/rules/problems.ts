import { resolve } from "node:path";
import { projectRoot } from "../claude/repository.ts";
import { statOf } from "../disk/read.ts";
import { type Problem, placeOf } from "../styles/problem.ts";
import type { Style } from "../styles/style.ts";
import { printable, quoted } from "../text/printable.ts";

export const isReadable = (root: string, file: string): boolean => statOf(resolve(root, file))?.isFile() ?? false;

export function ruleProblems(style: Style, launchDir: string): Problem[] {
  if (!style.rules) return [];
  const { write, errors } = style.rules;
  const root = projectRoot(launchDir);
  const file = style.file ?? undefined;
  const opening = `In the style ${quoted(style.name)},`;
  const mistyped = errors.map((error) => ({
    code: "rule-mistyped",
    file,
    message: `${opening} ${error}.`,
    fix: `It is off until you correct it in ${placeOf(style.file)}.`,
  }));
  const missing = write.flatMap(({ number, read }) =>
    read
      .filter((required) => !isReadable(root, required))
      .map((required) => ({
        code: "rule-file-missing",
        file,
        message: `${opening} rule ${number} requires a read of ${printable(required)}, which is not in ${placeOf(root)}.`,
        fix: "That requirement is off until you create the file or correct the path.",
      })),
  );
  return [...mistyped, ...missing];
}

export function ruleNotice(style: Style, launchDir: string): string | undefined {
  const [first, ...others] = ruleProblems(style, launchDir);
  return (
    first &&
    `${first.message} ${first.fix}${others.length > 0 ? ` \`onstyle doctor\` names ${others.length} more.` : ""}`
  );
}
