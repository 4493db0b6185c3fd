import type { Action, WriteRule } from "../style/rules.ts";
import { shortHash } from "../text/hash.ts";
import { printable, quoted } from "../text/printable.ts";

/** A file or folder that a tool call writes. */
export interface Target {
  root: string;
  /** Relative to the root. */
  path: string;
  isNew: boolean;
  /** Only the start of the path is known, and an ellipsis stands for the rest. */
  isUnseen: boolean;
}

/** A rule that covers a tool call. */
export interface Match {
  rule: WriteRule;
  target: Target;
  /** The real paths of the files that the rule wants read, less those that do not exist. */
  required: string[];
}

/** What has happened in the session so far. */
interface Prerequisites {
  /** Real paths. */
  reads: string[];
  isApproved(rule: WriteRule): boolean;
}

interface BrokenRule extends Match {
  /** What must happen first. None where the rule is met. */
  steps: string[];
}

export interface Decision {
  /** Undefined leaves the call to the usual permission check. */
  action?: Action;
  reason?: string;
  findings: BrokenRule[];
}

function stepsFor({ rule, required }: Match, progress: Prerequisites): string[] {
  const steps = required
    .filter((file) => !progress.reads.includes(file))
    .map((file) => `First read ${printable(file)} with the Read tool, all of it, then repeat this call.`);
  if (rule.approval && !progress.isApproved(rule)) {
    const word = rule.approval === true ? "ok" : (rule.approval[0] ?? "");
    steps.push(
      `First show the user a plan and end your turn. The call can go ahead once they answer with just a go-ahead, such as ${quoted(word)}.`,
    );
  }
  return steps;
}

function reasonFor(styleName: string, { rule, target, steps }: BrokenRule): string {
  const verb = (target.isUnseen ? rule.on === "create" : target.isNew) ? "creating" : "changing";
  const opening = `The output style ${quoted(styleName)} has a rule on ${verb}`;
  const sentences = target.isUnseen
    ? [
        `${opening} ${printable(rule.globs.join(", "))}, and what this call writes cannot be told from its text.`,
        "If it writes none of those, repeat it with each path named plainly. Otherwise:",
      ]
    : [`${opening} ${printable(target.path)}.`];
  return [...sentences, ...steps, rule.message ?? ""].join(" ").trim();
}

export function decide(styleName: string, matches: Match[], progress: Prerequisites): Decision {
  const findings = matches.map((match) => ({ ...match, steps: stepsFor(match, progress) }));
  const broken = findings.filter(({ steps }) => steps.length > 0);
  const action = (["deny", "ask", "warn"] as const).find((strength) =>
    broken.some(({ rule }) => rule.action === strength),
  );
  return { action, reason: action && broken.map((finding) => reasonFor(styleName, finding)).join("\n"), findings };
}

const GO_AHEAD = [
  "ok|okay|k|y|yes|yep|yeah|yup|sure|go|go ahead|go on|go for it|do it|do that|do so|proceed|continue|approved|approve|i approve",
  "agreed|confirmed|confirm|lgtm|looks good|looks good to me|sounds good|fine|alright|all right|let's go|let's do it|ship it|\u{1f44d}",
  "oui|ouais|d'accord|vas-y|allez-y|allons-y|on y va|fais-le|faites-le|continuez|c'est bon|c'est parti|ça marche|ça me va|je valide|validé|approuvé",
  "да|ок|окей|ага|хорошо|ладно|давай|давайте|делай|делайте|действуй|продолжай|приступай|согласен|согласна|одобряю|подтверждаю|поехали|вперёд",
  "好|好的|是|是的|对|行|可以|同意|确认|批准|继续|开始|执行|没问题|對|確認|繼續|開始|執行|沒問題",
].flatMap((words) => words.split("|"));

/** May stand beside a go-ahead, and is none by itself. */
const COURTESY =
  "please|thanks|thank you|great|perfect|good|then|now|and|merci|s'il te plaît|s'il vous plaît|parfait|super|спасибо|пожалуйста|отлично|请|請|吧|啊|谢谢|謝謝".split(
    "|",
  );

const MAX_GO_AHEAD_CHARACTERS = 200;

/** Lower-case words without accents or punctuation. A Chinese character, a question mark and a slash are words. */
const wordsOf = (text: string): string[] =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|\p{Emoji_Modifier}|['\u2019]/gu, "")
    .replace(/[\u3400-\u9fff?/]/g, " $& ")
    .split(/(?:\s|(?![?/])\p{P})+/u)
    .filter(Boolean);

/** The whole prompt must be agreement: one word more, as in "ok but wait", makes it something else. */
function isGoAhead(prompt: string, accepted: string[]): boolean {
  if (accepted.includes(prompt.trim())) return true;
  if (prompt.length > MAX_GO_AHEAD_CHARACTERS) return false;
  // Claude Code refuses a slash command that does not exist, so "approve" must do for "/approve".
  const bare = accepted.map((phrase) => phrase.replace(/^\/|[?\uff1f]+$/g, ""));
  // One pass over all the phrases, as each pass is slow to start.
  const keys = wordsOf([...COURTESY, ...accepted, ...bare].join(" \0 "))
    .join(" ")
    .split(" \0 ");
  const phrases = new Map(keys.map((key, index) => [key, index >= COURTESY.length]));
  const words = wordsOf(prompt);
  let agrees = false;
  for (let start = 0; start < words.length; ) {
    let end = words.length;
    while (end > start && !phrases.has(words.slice(start, end).join(" "))) end--;
    if (end === start) return false;
    agrees ||= phrases.get(words.slice(start, end).join(" ")) ?? false;
    start = end;
  }
  return agrees;
}

/** Rules with the same words share an approval. */
export const approvalName = ({ approval }: WriteRule): string => shortHash(JSON.stringify(approval));

/** The approvals that a prompt gives under a style's rules. */
export function approvalsIn(prompt: string, rules: WriteRule[]): string[] | undefined {
  const met = rules.filter(({ approval }) => approval && isGoAhead(prompt, approval === true ? GO_AHEAD : approval));
  return met.length > 0 ? met.map(approvalName) : undefined;
}
