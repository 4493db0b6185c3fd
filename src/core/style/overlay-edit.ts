import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { RULE_KINDS, type RuleKind } from "../checks/kinds.ts";
import { isPattern } from "../checks/patterns.ts";
import { Failure } from "../text/failure.ts";
import { asRecord, type JsonRecord } from "../text/json.ts";
import { appended, filledIn, withoutItem, withValue } from "../text/yaml-edit.ts";
import type { Action } from "./rules.ts";
import { folded } from "./style.ts";

// Adds rules to the text of an onstyle.yaml, and takes them out. Only the rule's own lines change.

/** One check, as the file has it, and the rule's other keys. */
export interface NewRule {
  kind: RuleKind;
  check: string;
  value: unknown;
  more: { files?: string[]; action?: Action; message?: string };
}

export const asWritten = ({ kind, check, value, more }: NewRule): JsonRecord => ({
  [kind]: { [check]: value },
  ...Object.fromEntries(Object.entries(more).filter(([, given]) => given !== undefined)),
});

const byHand = (what: string): Failure =>
  new Failure(`In onstyle.yaml, ${what}. It was left untouched; make this change by hand.`);

/** How far the file has the keys down to a style's rules. */
interface Reached {
  document: Document;
  /** The last node that is there, with its key and the map that holds it. */
  node: unknown;
  key?: unknown;
  parent?: YAMLMap;
  missing: string[];
}

function reach(text: string, style: string): Reached {
  const document = parseDocument(text);
  let reached: Reached = { document, node: document.contents, missing: ["styles", style, "rules"] };
  while (isMap(reached.node) && reached.missing.length > 0) {
    const {
      node: parent,
      missing: [name = "", ...missing],
    } = reached;
    const { items } = parent;
    const pair =
      items.find(({ key }) => String(key) === name) ?? items.find(({ key }) => folded(String(key)) === folded(name));
    if (!pair) break;
    reached = { document, node: pair.value, key: pair.key, parent, missing };
    if (missing.length === 1 && isNode(pair.value)) visit(pair.value, { Node: (_, node) => refuseShared(node) });
  }
  refuseShared(reached.node);
  return reached;
}

function refuseShared(node: unknown): undefined {
  if (isAlias(node) || (isNode(node) && node.anchor))
    throw byHand("this style shares something with another place, through an anchor");
}

const rulesIn = ({ node, missing }: Reached): unknown[] => (missing.length === 0 && isSeq(node) ? node.items : []);

const checksOf = (rule: unknown, kind?: RuleKind): YAMLMap | undefined =>
  (kind ? [kind] : RULE_KINDS)
    .map((name) => (isMap(rule) ? rule.get(name, true) : undefined))
    .find((node) => isMap(node));

/** In a pattern, `\S` is not `\s`. */
export const meaningOf = (entry: unknown): string => (isPattern(String(entry)) ? String(entry) : folded(String(entry)));

/** `position` counts from 1 under that style. */
export function withoutRule(text: string, style: string, position: number): string {
  return withoutItem(text, reach(text, style).node as YAMLSeq, position - 1);
}

/** Takes a check out of a rule, or with `entry` one of its phrases or habits. A rule that is left with nothing goes too. */
export function withoutPart(text: string, style: string, position: number, check?: string, entry?: string): string {
  const checks = checksOf(rulesIn(reach(text, style))[position - 1]);
  const isEntry = (node: unknown): boolean => entry === undefined || meaningOf(node) === meaningOf(entry);
  const entriesOf = (value: unknown): unknown[] => (isSeq(value) ? value.items : [value]);
  const at =
    checks?.items.findIndex(
      ({ key, value }) => (check ?? String(key)) === String(key) && entriesOf(value).some(isEntry),
    ) ?? -1;
  const list = checks?.items[at]?.value;
  if (!checks || at < 0) return text;
  // Another check of the rule may have the same entry.
  const again = (edited: string): string => withoutPart(edited, style, position, check, entry);
  if (entry !== undefined && isSeq(list) && list.items.length > 1)
    return again(withoutItem(text, list, list.items.findIndex(isEntry)));
  return checks.items.length > 1 ? again(withoutItem(text, checks, at)) : withoutRule(text, style, position);
}

function withAppended(text: string, style: string, rule: NewRule): string {
  const { node, key, parent, missing } = reach(text, style);
  const value = missing.reduceRight<unknown>((inner, name) => ({ [name]: inner }), [asWritten(rule)]);
  return isMap(node) || isSeq(node) ? appended(text, node, value) : filledIn(text, parent, key, node, value);
}

/**
 * A limit or a language takes the place of an earlier one for the same texts. A ban is a rule of its own, unless it is
 * there already. With another action or message, the check moves out of its old rule into a new one, and keeps
 * whichever of the two was not given.
 */
export function withRule(text: string, style: string, rule: NewRule): string {
  const { kind, check, value, more } = rule;
  const reached = reach(text, style);
  const holders = rulesIn(reached).flatMap((item, index) => {
    const held = checksOf(item, kind)?.get(check, true);
    const keys = isMap(item) ? asRecord(item.toJS(reached.document)) : {};
    if (!held || String(keys.files) !== String(more.files)) return [];
    const isSame = (["action", "message"] as const).every((name) => (more[name] ?? keys[name]) === keys[name]);
    return { position: index + 1, held, keys, isSame, entries: [asRecord(keys[kind])[check]].flat().map(meaningOf) };
  });
  const entries = Array.isArray(value) ? value.map(String) : undefined;
  // The last goes first, so that the positions of the others still hold.
  const moved = holders.findLast(
    ({ isSame, entries: held }) => !isSame && (entries?.some((one) => held.includes(meaningOf(one))) ?? true),
  );
  if (moved) {
    const entry = entries?.find((one) => moved.entries.includes(meaningOf(one)));
    const { action = moved.keys.action, message = moved.keys.message } = more;
    const kept = { ...rule, value: entry ? [entry] : value, more: { ...more, action, message } as NewRule["more"] };
    return withRule(withRule(withoutPart(text, style, moved.position, check, entry), style, kept), style, rule);
  }
  if (entries) {
    const fresh = entries.filter((one) => !holders.some((holder) => holder.entries.includes(meaningOf(one))));
    return fresh.length > 0 ? withAppended(text, style, { ...rule, value: fresh }) : text;
  }
  const replace = (edited: string, { held }: (typeof holders)[number]): string =>
    isScalar(held) && held.value !== value ? withValue(edited, held, value) : edited;
  return holders.length > 0 ? holders.reduceRight(replace, text) : withAppended(text, style, rule);
}
