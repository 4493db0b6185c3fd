import { damageProblem } from "../../core/style/file-problems.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import type { Problem } from "../../core/style/problem.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { Style } from "../../core/style/style.ts";
import { placeOf } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { ruleProblems } from "./problems.ts";

/** All that is wrong with a style's rules, in its own file and in each onstyle.yaml. */
export function mistakesInRules(context: Context, { overlays, launch }: Resolution, style: Style): Problem[] {
  const damage = style.damage && style.file ? [damageProblem(style.file, style.damage)] : [];
  return [
    ...overlayMistakes(context, overlays),
    ...ruleProblems(context, style, launch.dir),
    ...damage.map((problem) => ({ ...problem, message: `${placeOf(context, style.file)} ${problem.message}` })),
  ];
}

/** With such a mistake, a text that breaks nothing has not passed. */
export const switchesRulesOff = ({ code }: Problem): boolean =>
  code !== "rule-file-missing" && code !== "rule-too-long";
