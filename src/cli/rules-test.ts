import { unique } from "../core/checks/check.ts";
import { isMessage, isPublished, type Kind } from "../core/checks/kinds.ts";
import { userWordsIn } from "../core/host/user-words.ts";
import { approvalName, approvalsIn, decide } from "../core/rules/decide.ts";
import { feedbackOf } from "../core/rules/feedback.ts";
import { objectTo } from "../core/rules/objections.ts";
import { score, type Verdict } from "../core/rules/verdict.ts";
import { describeRule } from "../core/style/describe-rule.ts";
import type { Resolution } from "../core/style/resolve.ts";
import { eachKindMeant } from "../core/style/rule-request.ts";
import { ACTIONS, kindsUnder, rulesFor, textRulesOf } from "../core/style/rules.ts";
import { NO_STYLE, type Style } from "../core/style/style.ts";
import { Failure } from "../core/text/failure.ts";
import { shellWord } from "../core/text/printable.ts";
import type { Sources } from "../core/written/call.ts";
import { textsLeftBy } from "../core/written/left.ts";
import { type Sample, textsOfSample } from "../core/written/sample.ts";
import { type Block, problemBlock, problemLists } from "../render/document.ts";
import { callFields, textFields } from "../render/rules.ts";
import type { Context } from "../system/context.ts";
import { realPath, statOf } from "../system/disk/read.ts";
import { projectRoot } from "../system/host/repository.ts";
import { resolve } from "../system/platform.ts";
import { foresee } from "../system/rules/before-call.ts";
import { typedIn } from "../system/rules/call-texts.ts";
import { samplesIn, samplesOfFiles, styleOrFile } from "../system/rules/input.ts";
import { mistakesInRules, switchesRulesOff } from "../system/rules/mistakes.ts";
import { projectFilesOf } from "../system/rules/project-files.ts";
import { sourcesAfter } from "../system/rules/sources.ts";
import { styleHere } from "../system/session/style-here.ts";
import { resolveHere } from "../system/styles/find.ts";
import { type Formats, present } from "./output.ts";

// `rules test`: the hooks' own decisions, on a text or a call that the user makes up.

interface TestOptions extends Formats {
  as?: "path" | "command";
  style?: string;
  read?: string[];
  prompt?: string;
  reply?: string[];
  in?: string[];
}

/** What is said of a subject, to scripts and to people. */
type Outcome = [data: object, fields: Block | undefined];

const verdictData = ({ broken, doubts, followed }: Verdict): Omit<Verdict, "doubts"> & { unchecked: string[] } => ({
  broken,
  unchecked: doubts.map(({ why }) => why),
  followed,
});

async function testTexts(
  style: Style,
  kinds: Kind[],
  samples: Sample[],
  sources: Sources,
  prompt = "",
): Promise<Outcome> {
  const all = textRulesOf(style.rules);
  const rules = unique(kinds.flatMap((kind) => rulesFor(kind, all)));
  const texts = kinds.flatMap((kind) => samples.flatMap((sample) => textsOfSample(kind, sample, sources)));
  const { checkTexts, promptLanguageOf } = await import("../system/rules/checker.ts");
  const checked = await checkTexts(texts, rules, await promptLanguageOf(prompt, rules));
  const verdict = score(checked);
  if (!verdict.followed) process.exitCode = 1;
  const written = checked.filter(({ text }) => !isMessage(text.kind));
  const { text: note, decision } = objectTo(written, { typed: typedIn(samples) }).answer;
  const feedback = verdict.broken.length > 0 ? (decision?.reason ?? note ?? feedbackOf(verdict.broken)) : null;
  const kind = kinds.join();
  const data = { kind, ...verdictData({ ...verdict, followed: rules.length > 0 ? verdict.followed : null }), feedback };
  return [data, textFields(style.name, kind, rules, verdict, feedback)];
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
  const input = { command: subject, file_path: subject };
  const call = { tool: kind === "command" ? "Bash" : "Write", input, cwd: here.launch.cwd };
  const { targets, matches, acts, sources } = foresee(context, call, rules, here);
  const approved = approvalsIn(options.prompt ?? "", rules) ?? [];
  const root = projectRoot(here.launch.dir);
  const { action, reason, findings } = decide(style.name, matches, {
    reads: (options.read ?? []).flatMap((file) => [resolve(file), resolve(root, file)].map(realPath)),
    isApproved: (rule) => approved.includes(approvalName(rule)),
  });
  const textRules = textRulesOf(style.rules);
  const { checkTexts, promptLanguageOf } = await import("../system/rules/checker.ts");
  const language = await promptLanguageOf(options.prompt ?? "", textRules);
  const texts = await checkTexts(textsLeftBy(acts, sources, kindsUnder(textRules)), textRules, language);
  // One hook answers before the command runs, and another after it.
  const [before, after] = [true, false].map(
    (arePublished) =>
      objectTo(
        texts.filter(({ text }) => isPublished(text.kind) === arePublished),
        { typed: subject },
      ).answer,
  );
  const actions = [action, before?.decision?.action, before?.text && "warn"];
  const data = {
    kind,
    decision: ACTIONS.find((strength) => actions.includes(strength)) ?? "pass",
    reason: [reason, before?.decision?.reason ?? before?.text, after?.text].filter(Boolean).join("\n") || null,
    texts: texts.map((one) => ({ kind: one.text.kind, ...verdictData(score([one])) })),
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
    throw new Failure("There is nothing to test, or more than one thing. Give a path, a command, or --reply FILE.", 2);
  const options = { ...given, prompt: userWordsIn(given.prompt ?? "")?.typed };
  const here = await resolveHere(context);
  const chosen = options.style
    ? await styleOrFile(context, here.styles, options.style)
    : (await styleHere(context, here)).style;
  const style = chosen ?? NO_STYLE;
  const problems = mistakesInRules(context, here, style);
  if (problems.some(switchesRulesOff)) process.exitCode = 1;
  const kinds = options.in ? eachKindMeant(options.in) : options.reply && ["reply" as const];
  // A file that the user names is checked, whoever keeps it.
  const sources = sourcesAfter({ ...projectFilesOf(context, here, here.launch.cwd), isHostFile: () => false });
  const [data, fields] = kinds
    ? await testTexts(
        style,
        kinds,
        await (options.reply ? samplesOfFiles(options.reply) : samplesIn(words, " ")),
        sources,
        options.prompt,
      )
    : await testCall(context, here, style, words.length > 1 ? words.map(shellWord).join(" ") : words.join(), options);
  const lists = problemLists(problems);
  present(context, options, { style: style.name, ...data, ...lists }, () => [fields, problemBlock(problems)]);
}
