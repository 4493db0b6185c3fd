import { resolve } from "node:path";
import { userWordsIn } from "../core/host/user-words.ts";
import { approvalName, approvalsIn, decide } from "../core/rules/decide.ts";
import { damageProblem } from "../core/style/file-problems.ts";
import { overlayMistakes } from "../core/style/overlay.ts";
import { type Resolution, styleInForce } from "../core/style/resolve.ts";
import { describeRule, feedbackOf, followsPrompt } from "../core/style/rules.ts";
import { NO_STYLE, type Style } from "../core/style/style.ts";
import { Failure } from "../core/text/failure.ts";
import { placeOf } from "../core/text/path.ts";
import { shellWord } from "../core/text/printable.ts";
import type { Block } from "../render/document.ts";
import { problemBlock, problemLists } from "../render/document.ts";
import { callFields, replyFields } from "../render/rules.ts";
import type { Context } from "../system/context.ts";
import { realPath, statOf } from "../system/disk/read.ts";
import { projectRoot } from "../system/host/repository.ts";
import { readInput, styleOrFile } from "../system/rules/input.ts";
import { inspectCall } from "../system/rules/matches.ts";
import { ruleProblems } from "../system/rules/problems.ts";
import { resolveHere } from "../system/styles/find.ts";
import { type Formats, present } from "./output.ts";

interface TestOptions extends Formats {
  as?: "path" | "command";
  style?: string;
  read?: string[];
  prompt?: string;
  reply?: string;
}

/** What is said of a subject, to scripts and to people. */
type Outcome = [data: object, fields: Block | undefined];

async function testReply(style: Style, reply: string, prompt = ""): Promise<Outcome> {
  const rules = style.rules?.reply ?? [];
  const { promptLanguageOf, replyChecker } = await import("../system/rules/reply-check.ts");
  const language = await promptLanguageOf(prompt, rules);
  const verdict = (await replyChecker(rules))(reply, language);
  if (followsPrompt(rules) && !language) {
    verdict.unchecked.push("The prompt's language is unknown. Give ten words or more with --prompt.");
    verdict.followed &&= null;
  }
  if (!verdict.followed) process.exitCode = 1;
  const followed = rules.length > 0 ? verdict.followed : null;
  const feedback = verdict.broken.length > 0 ? feedbackOf(verdict.broken) : null;
  return [{ kind: "reply", ...verdict, followed, feedback }, replyFields(style.name, rules, verdict)];
}

function testCall(context: Context, here: Resolution, style: Style, subject: string, options: TestOptions): Outcome {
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
  const data = {
    kind,
    decision: action ?? "pass",
    reason: reason ?? null,
    writes: targets.map(({ path, isNew }) => ({ path, isNew })),
    rules: findings.map(({ rule, target, required, steps }) => ({
      number: rule.number,
      rule: describeRule(rule),
      path: target.path,
      state: steps.length > 0 ? "broken" : required.length === rule.read.length ? "met" : "off",
    })),
  };
  return [data, callFields(style.name, data, rules.length > 0)];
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
  const [data, fields] =
    options.reply === undefined
      ? testCall(context, here, style, (words.length > 1 ? words.map(shellWord) : words).join(" "), options)
      : await testReply(style, await readInput(options.reply), options.prompt);
  const lists = problemLists(problems);
  present(context, options, { style: style.name, ...data, ...lists }, () => [fields, problemBlock(problems)]);
}
