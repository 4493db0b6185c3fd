import { resolve } from "node:path";
import { userWordsIn } from "../core/host/user-words.ts";
import { approvalName, approvalsIn, decide } from "../core/rules/decide.ts";
import { type Offence, objectTo } from "../core/rules/objections.ts";
import { rulesFor } from "../core/rules/turn.ts";
import { damageProblem } from "../core/style/file-problems.ts";
import { EVERY_STYLE, overlayMistakes } from "../core/style/overlay.ts";
import { type Resolution, styleInForce } from "../core/style/resolve.ts";
import { ruleListOf } from "../core/style/rule-list.ts";
import { describeRule, feedbackOf, followsPrompt, type Kind, textRulesOf, verdictOf } from "../core/style/rules.ts";
import { DEFAULT, NO_STYLE, type Style } from "../core/style/style.ts";
import { Failure } from "../core/text/failure.ts";
import { placeOf } from "../core/text/path.ts";
import { shellWord } from "../core/text/printable.ts";
import type { Block } from "../render/document.ts";
import { paragraph, problemBlock, problemLists } from "../render/document.ts";
import { callFields, ruleListDocument, textFields } from "../render/rules.ts";
import type { Context } from "../system/context.ts";
import { realPath, statOf } from "../system/disk/read.ts";
import { projectRoot } from "../system/host/repository.ts";
import { readInput, styleOrFile } from "../system/rules/input.ts";
import { inspectCall } from "../system/rules/matches.ts";
import { ruleProblems } from "../system/rules/problems.ts";
import { checkCall, offenceOf } from "../system/rules/written-check.ts";
import { findStyle, resolveHere } from "../system/styles/find.ts";
import { type Formats, present } from "./output.ts";

interface TestOptions extends Formats {
  as?: "path" | "command";
  style?: string;
  read?: string[];
  prompt?: string;
  reply?: string;
  in?: Kind;
}

/** A mistyped path must not pass as a text that breaks no rule. */
const LOOKS_LIKE_FILE = /^(-|\S*\/\S+|\S+\.\w+)$/;

/** What is said of a subject, to scripts and to people. */
type Outcome = [data: object, fields: Block | undefined];

/** `file` is set where the text is a whole file, in which a comment rule looks only at the comments. */
async function testText(
  context: Context,
  style: Style,
  kind: Kind,
  text: string,
  prompt = "",
  file?: string,
): Promise<Outcome> {
  const rules = rulesFor(kind, textRulesOf(style.rules));
  const { checkerOf, promptLanguageOf } = await import("../system/rules/reply-check.ts");
  const language = await promptLanguageOf(prompt, rules);
  const checked = (await checkerOf(rules)).turn([{ kind, text }], language).verdict;
  let offences: Offence[] | undefined;
  if (file && kind === "comment") {
    const call = { tool: "Write", input: { file_path: file, content: text }, cwd: context.cwd };
    offences = await checkCall(context, call, rules, language);
  } else if (kind !== "reply" && kind !== "narration") offences = [offenceOf({ kind, text, file }, rules, checked)];

  const broken = offences?.flatMap((one) => one.broken) ?? checked.broken;
  const unchecked = offences?.flatMap((one) => one.unchecked) ?? checked.unchecked;
  if (followsPrompt(rules) && !language)
    unchecked.push("The prompt's language is unknown. Give ten words or more with --prompt.");
  const verdict = verdictOf(broken, unchecked);
  if (!verdict.followed) process.exitCode = 1;
  const { text: note, decision } = objectTo(offences ?? [], []).answer;
  const feedback = broken.length > 0 ? (decision?.reason ?? note ?? feedbackOf(broken)) : null;
  const followed = rules.length > 0 ? verdict.followed : null;
  return [{ kind, ...verdict, followed, feedback }, textFields(style.name, kind, rules, verdict, feedback)];
}

async function testCall(
  context: Context,
  here: Resolution,
  style: Style,
  subject: string,
  options: TestOptions,
): Promise<Outcome> {
  const isCommand = /[\s>]/.test(subject) && !statOf(subject) && !/^[^\s=]+\/[^>]*$/.test(subject);
  const kind = options.as ?? (isCommand ? "command" : "path");
  const rules = style.rules?.write ?? [];
  const call = { tool: kind === "command" ? "Bash" : "Write", toolInput: { command: subject, file_path: subject } };
  const { targets, matches } = inspectCall(context, call, rules, here);
  const approved = approvalsIn(options.prompt ?? "", rules) ?? [];
  const root = projectRoot(here.launch.dir);
  const { action, reason, findings } = decide(style.name, matches, {
    reads: (options.read ?? []).flatMap((file) => [resolve(file), resolve(root, file)].map(realPath)),
    isApproved: (rule) => approved.includes(approvalName(rule)),
  });
  const written = kind === "command" ? (style.rules?.written ?? []) : [];
  const texts = await checkCall(context, { tool: "Bash", input: call.toolInput, cwd: context.cwd }, written);
  const { decision, text: warning } = objectTo(texts, []).answer;
  const actions = [action, decision?.action, warning && "warn"];
  const data = {
    kind,
    decision: ["deny", "ask", "warn"].find((strength) => actions.includes(strength)) ?? "pass",
    reason: [reason, decision?.reason ?? warning].filter(Boolean).join("\n") || null,
    texts: texts.map(({ kind, broken, unchecked }) => ({ kind, ...verdictOf(broken, unchecked) })),
    writes: targets.map(({ path, isNew }) => ({ path, isNew })),
    rules: findings.map(({ rule, target, required, steps }) => ({
      number: rule.number,
      rule: describeRule(rule),
      path: target.path,
      state: steps.length > 0 ? "broken" : required.length === rule.read.length ? "met" : "off",
    })),
  };
  return [data, callFields(style.name, data, rules.length + texts.length > 0)];
}

export async function testRules(context: Context, words: string[], given: TestOptions): Promise<void> {
  if (words.length > 0 === (given.reply !== undefined))
    throw new Failure("There must be one thing to test. Give a path, a command, or --reply FILE.", 2);
  const options = { ...given, prompt: userWordsIn(given.prompt ?? "")?.typed };
  const here = await resolveHere(context);
  const style = (options.style ? styleOrFile(context, here.styles, options.style) : styleInForce(here)) ?? NO_STYLE;
  const problems = [...overlayMistakes(context, here.overlays), ...ruleProblems(context, style, here.launch.dir)];
  if (style.damage && style.file) {
    const damage = damageProblem(style.file, style.damage);
    problems.push({ ...damage, message: `${placeOf(context, style.file)} ${damage.message}` });
  }
  if (problems.some(({ code }) => code !== "rule-file-missing")) process.exitCode = 1;
  const typed = words.join(" ");
  const kind = options.in ?? (options.reply === undefined ? undefined : "reply");
  const source = options.reply ?? (LOOKS_LIKE_FILE.test(typed) || statOf(typed)?.isFile() ? typed : undefined);
  const file = source === "-" ? undefined : source;
  const [data, fields] = kind
    ? await testText(context, style, kind, source ? await readInput(source) : typed, options.prompt, file)
    : await testCall(context, here, style, words.length > 1 ? words.map(shellWord).join(" ") : typed, options);
  const lists = problemLists(problems);
  present(context, options, { style: style.name, ...data, ...lists }, () => [fields, problemBlock(problems)]);
}

interface AddOptions extends Formats {
  in?: Kind;
  style?: string;
  scope?: "user" | "project";
}

export async function addRule(context: Context, check: string, words: string[], options: AddOptions): Promise<void> {
  // Words that were quoted one by one are phrases of their own.
  const values = check === "avoid" && words.some((word) => word.includes(" ")) ? words : [words.join(" ")];
  const here = await resolveHere(context);
  const { in: kind, style: typed = EVERY_STYLE, scope } = options;
  const style = typed === EVERY_STYLE ? typed : (findStyle(context, here.styles, typed)?.name ?? DEFAULT);
  const { addRules } = await import("../system/rules/edit.ts");
  const change = addRules(context, here, check, values, { kind, style, scope });
  present(context, options, change, () => [paragraph(change.summary)]);
}

export async function listRules(context: Context, options: Formats): Promise<void> {
  const here = await resolveHere(context);
  const style = styleInForce(here) ?? NO_STYLE;
  const rules = ruleListOf(style, here.overlays);
  const problems = [...overlayMistakes(context, here.overlays), ...ruleProblems(context, style, here.launch.dir)];
  const data = { style: style.name, rules, ...problemLists(problems) };
  present(context, options, data, () => [...ruleListDocument(context, rules), problemBlock(problems)]);
}

export async function dropRule(context: Context, number: number, options: Formats): Promise<void> {
  const here = await resolveHere(context);
  const { removeRule } = await import("../system/rules/edit.ts");
  const change = removeRule(context, ruleListOf(styleInForce(here), here.overlays), number);
  present(context, options, change, () => [paragraph(change.summary)]);
}
