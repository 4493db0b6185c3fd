import { overlayMistakes } from "../core/style/overlay.ts";
import { ruleListOf } from "../core/style/rule-list.ts";
import type { RuleOptions } from "../core/style/rule-request.ts";
import { NO_STYLE } from "../core/style/style.ts";
import { paragraph, problemBlock, problemLists } from "../render/document.ts";
import { ruleListDocument } from "../render/rules.ts";
import type { Context } from "../system/context.ts";
import { ruleProblems } from "../system/rules/problems.ts";
import { hereOf, styleHere } from "../system/session/style-here.ts";
import { resolveHere } from "../system/styles/find.ts";
import { type Formats, present } from "./output.ts";

export async function addRule(
  context: Context,
  check: string,
  words: string[],
  options: RuleOptions & Formats,
): Promise<void> {
  const { addRules } = await import("../system/rules/edit.ts");
  const change = addRules(await hereOf(context), check, words, options);
  present(context, options, change, () => [paragraph(change.summary)]);
}

export async function listRules(context: Context, options: Formats): Promise<void> {
  const here = await resolveHere(context);
  const style = (await styleHere(context, here)).style ?? NO_STYLE;
  const rules = ruleListOf(style, here.overlays);
  const problems = [...overlayMistakes(context, here.overlays), ...ruleProblems(context, style, here.launch.dir)];
  const data = { style: style.name, rules, ...problemLists(problems) };
  present(context, options, data, () => [...ruleListDocument(context, rules), problemBlock(problems)]);
}

export async function dropRules(context: Context, words: string[], options: Formats): Promise<void> {
  const { removeRules } = await import("../system/rules/edit.ts");
  const change = removeRules(await hereOf(context), words);
  present(context, options, change, () => [paragraph(change.summary)]);
}
