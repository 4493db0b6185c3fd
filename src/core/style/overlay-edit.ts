import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  Scalar,
  visit,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import type { Kind } from "../checks/kinds.ts";
import { isPattern } from "../checks/patterns.ts";
import { checkNamed } from "../checks/table.ts";
import { Failure } from "../text/failure.ts";
import { asRecord, withoutBom } from "../text/json.ts";
import { folded } from "./style.ts";

// Edits the text of an onstyle.yaml, and keeps its comments, its line ends and any BOM.

/** One check, as the file has it. */
export interface NewRule {
  kind: Kind;
  check: string;
  value: unknown;
}

const byHand = (what: string): Failure =>
  new Failure(`In onstyle.yaml, ${what}. It was left untouched; make this change by hand.`);

function edited(text: string, change: (document: Document) => void): string {
  const document: Document = parseDocument(withoutBom(text).replaceAll("\r\n", "\n"));
  if (document.errors[0]) throw byHand(document.errors[0].message.split("\n")[0] ?? "");
  const print = (): string => document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const before = print();
  change(document);
  if (print() === before) return text;
  const after = text.includes("\r\n") ? print().replaceAll("\n", "\r\n") : print();
  return text.startsWith("\ufeff") ? `\ufeff${after}` : after;
}

/** The collection in a place, or `fresh` where the place is empty. */
function filled<Collection extends YAMLMap | YAMLSeq>(node: unknown, fresh: Collection): Collection {
  if (isScalar(node) && node.value === null)
    fresh.commentBefore = [node.commentBefore, node.comment].filter(Boolean).join("\n") || undefined;
  else if (isMap(fresh) ? isMap(node) : isSeq(node)) {
    const found = node as Collection;
    if (found.items.length === 0) found.flow = false;
    return found;
  } else if (node) throw byHand("the place for this rule is an alias");
  return fresh;
}

function under<Collection extends YAMLMap | YAMLSeq>(map: YAMLMap, key: unknown, fresh: Collection): Collection {
  const collection = filled(map.get(key, true), fresh);
  map.set(key, collection);
  return collection;
}

function rulesUnder(document: Document, style: string): YAMLSeq {
  const top = filled(document.contents, new YAMLMap());
  document.contents = top;
  const styles = under(top, "styles", new YAMLMap());
  const keys = styles.items.map(({ key }) => key);
  const key = keys.find((one) => String(one) === style) ?? keys.find((one) => folded(String(one)) === folded(style));
  const entry = under(styles, key ?? style, new YAMLMap());
  visit(entry, {
    Node(_, node) {
      if (isAlias(node) || node.anchor)
        throw byHand("this style shares something with another place, through an anchor");
    },
  });
  return under(entry, "rules", new YAMLSeq());
}

/** In a pattern, `\S` is not `\s`. */
const meaningOf = (ban: string): string => (isPattern(ban) ? ban : folded(ban));

/** A limit or a language takes the place of an earlier one. A ban is a rule of its own, unless it is there already. */
export const withRule = (text: string, style: string, { kind, check, value }: NewRule): string =>
  edited(text, (document) => {
    const rules = rulesUnder(document, style);
    const holders = rules.items.flatMap((item) => {
      const checks = isMap(item) && item.get(kind, true);
      return isMap(checks) && checks.has(check) ? checks : [];
    });
    let missing = value;
    if (Array.isArray(value)) {
      const banned = holders.flatMap((checks) => asRecord(checks.toJS(document))[check]).map(String);
      const fresh = value.filter((entry) => !banned.map(meaningOf).includes(meaningOf(entry)));
      if (fresh.length === 0) return;
      const isPhrases = checkNamed(check)?.takes.form === "phrases";
      missing = isPhrases ? fresh.map((entry) => Object.assign(new Scalar(entry), { type: "QUOTE_SINGLE" })) : fresh;
    } else if (holders.length > 0) {
      for (const checks of holders) checks.set(check, value);
      return;
    }
    const checks = document.createNode({ [check]: missing }, { flow: true });
    rules.add(document.createNode({ [kind]: checks }));
  });

/** `number` counts from 1 under that style. The rule's comments stay, as they may be about its neighbours too. */
export const withoutRule = (text: string, style: string, number: number): string =>
  edited(text, (document) => {
    const rules = rulesUnder(document, style);
    const [removed] = rules.items.splice(number - 1, 1);
    const comments: (string | null | undefined)[] = [];
    if (isNode(removed)) visit(removed, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) });
    const next = rules.items[number - 1];
    const [holder, key] = isNode(next) ? ([next, "commentBefore"] as const) : ([rules, "comment"] as const);
    holder[key] = [...comments, holder[key]].filter(Boolean).join("\n") || undefined;
  });
