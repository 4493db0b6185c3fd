import { parseOverlay } from "../../core/style/overlay-schema.ts";
import { textRulesOf } from "../../core/style/rules.ts";
import { DEFAULT } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { launchIn } from "../host/launch.ts";
import { readInput, styleOrFile } from "../rules/input.ts";
import { resolveStyle } from "../styles/resolve.ts";
import type { RuleSource } from "./rulebook.ts";

/** What `--rules` names. A style's rules hold for every text, and an onstyle.yaml's for the styles that it names. */
export async function draftRules(context: Context, word: string): Promise<{ name: string; rules: RuleSource }> {
  const overlay = /\.ya?ml$/i.test(word) ? parseOverlay(word, await readInput(word)) : undefined;
  const style = overlay
    ? undefined
    : await styleOrFile(context, (await resolveStyle(context, launchIn(context, context.cwd))).styles, word);
  const [error] = overlay?.errors ?? style?.rules?.errors ?? [];
  if (error) throw new Failure(`In ${quoted(word)}, ${error}. Correct it first.`, 1, "rule-mistyped");
  const hasRules = (overlay?.entries.map(([, keys]) => keys) ?? [style]).some(
    (keys) => textRulesOf(keys?.rules).length,
  );
  const fix = "Add one, such as: rules: [reply: { max-lines: 20 }]";
  if (!hasRules)
    throw new Failure(`${quoted(word)} has no reply rules, nor any on other text. ${fix}`, 1, "no-reply-rules");
  if (overlay) return { name: word, rules: { overlay } };
  return { name: style?.name ?? DEFAULT, rules: { listed: textRulesOf(style?.rules).map((rule) => ({ rule })) } };
}
