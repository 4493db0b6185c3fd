import { ALL, type RuleKind } from "../checks/kinds.ts";
import type { Statement } from "./statements.ts";

// Which kinds of text an instruction is about.

/** Each takes its words out of the text before the next looks, so that "PR comments" are reviews alone. */
const KIND_WORDS: [RuleKind, RegExp][] = [
  ["review", /\b(?:pr|mr|review|issue) (?:comments?|repl(?:y|ies))\b/gi],
  ["commit", /(?<!pre-)\bcommit(?:s|ting)?\b(?: messages?)?|コミット|提交信息|커밋/gi],
  ["pull-request", /\b(?:prs?|mrs?|(?:pull|merge)[ -]requests?)\b/gi],
  ["comment", /\b(?:comments?|docstrings?|in code)\b|コメント|注释|註解|주석/gi],
  ["markdown", /\b(?:docs|documentation|readmes?|markdown files)\b|ドキュメント|文档|문서/gi],
  [
    "reply",
    /\b(?:respon(?:ds?|ses?|ding)|repl(?:y|ies|ying)|answer(?:s|ing)?|chat|conversations?|communicat\w+|(?:talk|speak) to me)\b|[回返応]答|返信|会話|回复|回覆|交流|응답|답변/gi,
  ],
];
const EVERYWHERE =
  /\b(?:anywhere|everywhere|ever|anything you write|(?:all|any) (?:text|writing|prose|output)|your writing|in (?:prose|writing))\b/i;
/** Texts that no check sees, such as those that the product shows. */
const ELSEWHERE =
  /\b(?:ui|ux|design|icons?|copy(?:writing)?|blog|articles?|e-?mails?|slack|marketing|log(?:s|ging)|seo|brand(?:ing)?|posts?|tweets?|strings?|labels?|i18n|translations?|locali[sz]ation|user-facing|frontend|cli|api|http|errors?|changelog|release notes|file ?names?|branch names?|tickets?|prompts?|bot)\b/i;

export function kindsNamedIn(text: string): RuleKind[] {
  let rest = text;
  return KIND_WORDS.flatMap(([kind, pattern]) => {
    const before = rest;
    rest = rest.replace(pattern, "");
    return rest === before ? [] : kind;
  });
}

/** A title about git is about commits, unless it names something else. */
const kindsOfTitle = (title: string): RuleKind[] => {
  const named = kindsNamedIn(title);
  return named.length === 0 && /\b(?:git|version control)\b/i.test(title) ? ["commit"] : named;
};

/** None where it is about texts that we cannot check, and undefined where nothing says. */
export function kindsOf({ above }: Statement, before: string, after: string): RuleKind[] | undefined {
  const clause = `${before} ${after}`;
  const named = kindsNamedIn(kindsNamedIn(before).length > 0 ? before : after);
  if (EVERYWHERE.test(clause) && named.length === 0 && !/\b(in|for) (?!prose|writing|any|all|your writing)/.test(after))
    return ELSEWHERE.test(clause) ? [] : [ALL];
  if (named.length > 0) return named;
  if (
    ELSEWHERE.test(clause) ||
    /^(?:in|inside|for|on|during) (?!general)[^,:]+[,:]/i.test(before) ||
    /^[^,]{0,30}?\b(?:in|inside|as|on|for|from) (?!imperative|present|lower|english)/i.test(after)
  )
    return [];
  for (const title of above) {
    const kinds: RuleKind[] = /\ball (?:output|text|writing)\b/i.test(title) ? [ALL] : kindsOfTitle(title);
    if (kinds.length > 0 || ELSEWHERE.test(title)) return kinds;
  }
  return undefined;
}
