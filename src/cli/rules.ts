import type { Kind } from "../core/checks/kinds.ts";
import { EVERY_STYLE, overlayMistakes } from "../core/style/overlay.ts";
import { ruleListOf } from "../core/style/rule-list.ts";
import { DEFAULT, NO_STYLE } from "../core/style/style.ts";
import { paragraph, problemBlock, problemLists } from "../render/document.ts";
import { ruleListDocument } from "../render/rules.ts";
import type { Context } from "../system/context.ts";
import { ruleProblems } from "../system/rules/problems.ts";
import { styleHere } from "../system/session/style-here.ts";
import { findStyle, resolveHere } from "../system/styles/find.ts";
import { type Formats, present } from "./output.ts";

interface AddOptions extends Formats {
  in?: Kind[];
  style?: string;
  scope?: "user" | "project";
}

export async function addRule(context: Context, check: string, words: string[], options: AddOptions): Promise<void> {
  // Words that were quoted one by one are phrases of their own.
  const values = check === "avoid" && words.some((word) => word.includes(" ")) ? words : [words.join(" ")];
  const here = await resolveHere(context);
  const { in: kinds, style: typed = EVERY_STYLE, scope } = options;
  const style = typed === EVERY_STYLE ? typed : (findStyle(context, here.styles, typed)?.name ?? DEFAULT);
  const { addRules } = await import("../system/rules/edit.ts");
  const change = addRules(context, here, (await styleHere(context, here)).style, check, values, {
    kinds,
    style,
    scope,
  });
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

export async function dropRule(context: Context, number: number, options: Formats): Promise<void> {
  const here = await resolveHere(context);
  const { removeRule } = await import("../system/rules/edit.ts");
  const change = removeRule(context, ruleListOf((await styleHere(context, here)).style, here.overlays), number);
  present(context, options, change, () => [paragraph(change.summary)]);
}
