import { kindKey } from "../../core/audit/kinds.ts";
import type { Arm, Experiment, Run, Task } from "../../core/comparison/experiment.ts";
import type { Attempt } from "../../core/comparison/schedule.ts";
import type { Verdict } from "../../core/style/rules.ts";
import type { Turn } from "../../core/usage/turns.ts";
import { writePrivate } from "../../system/disk/write.ts";
import { turnsIn } from "../../system/history/turns.ts";
import { isOnBun } from "../../system/platform.ts";
import { runSupervised } from "../../system/programs/supervise.ts";
import { writtenIn } from "../../system/rules/past-texts.ts";
import { checkerOf, promptLanguageOf, proseOf, type Text } from "../../system/rules/reply-check.ts";
import { environmentOf, type Host, NODE_DIR } from "../../system/workspace/session.ts";
import { BUBBLEWRAP, type SetUp } from "../../system/workspace/setup.ts";
import type { Copy } from "../../system/workspace/snapshot.ts";
import { bundledSuite, patternOf } from "./tasks.ts";

// What a run's work and replies are held to.

export type Outcome = Pick<Attempt, "outcome" | "cause" | "detail">;

const NOT_FOUND = 127;

export async function checkWork(
  { context, signal }: Host,
  { dir, suiteDir, timeoutSeconds }: Experiment,
  { hasBubblewrap }: SetUp,
  { check, expect }: Task,
  reply: string,
  copy: Copy,
): Promise<Outcome> {
  const missing = expect.find((pattern) => !patternOf(pattern).test(reply));
  if (missing !== undefined) return { outcome: "failed", detail: `the reply lacks /${missing}/` };
  if (check === undefined) return { outcome: expect.length > 0 ? "passed" : "done" };
  const ONSTYLE_REPLY = `${copy.folder}-reply.txt`;
  writePrivate(ONSTYLE_REPLY, reply);
  // The user did not choose a bundled check, so the model's code gets none of their rights. check.mjs takes away more.
  const isBundled = dir === null;
  const [oursFirst, oursLast] = [`${NODE_DIR}:${context.env.PATH}`, `${context.env.PATH}:${NODE_DIR}`];
  // The executable stands in for Node but has no permission model, so it runs that code only inside bubblewrap.
  const contained = hasBubblewrap ? { ONSTYLE_IN_BUBBLEWRAP: "1" } : {};
  const env = isBundled
    ? {
        ...contained,
        ONSTYLE_SUITE: bundledSuite(context),
        PATH: isOnBun() && !hasBubblewrap ? oursLast : oursFirst,
      }
    : environmentOf(context, { ONSTYLE_REPLY, ONSTYLE_SUITE: suiteDir, PATH: oursLast });
  const argv = [...(isBundled && hasBubblewrap ? BUBBLEWRAP : []), "/bin/sh", "-c", check];
  const options = { cwd: copy.dir, env, signal, timeoutMs: timeoutSeconds * 1000 };
  const { exitCode, timedOut } = await runSupervised(context, argv, options);
  if (exitCode === 0) return { outcome: "passed" };
  if (signal.aborted) return { outcome: "error", cause: "interrupted" };
  if (isBundled && exitCode === NOT_FOUND)
    return { outcome: "error", cause: "machine", detail: "the bundled checks need Node 20 or later; put one on PATH" };
  return { outcome: "failed", detail: timedOut ? "the check timed out" : `the check exited with status ${exitCode}` };
}

/** For each reply, the messages before it in its turn. */
function earlierMessages(replies: string[], turns: Turn[]): Run["earlier"] {
  const earlier = replies.map((reply, index) => {
    // A slash command is a prompt that starts no turn of its own.
    const turn = turns.length === replies.length ? turns[index] : turns.find((one) => one.reply === reply);
    return turn?.messages.flatMap(({ kind, text }) => (kind === "reply" ? [] : { kind, text })) ?? [];
  });
  return earlier.flat().length > 0 ? earlier : undefined;
}

/** Words are counted by the kinds that `audit` has, so that a style which shortens the chat and bloats the comments shows. */
export async function textsOfRun(replies: string[], transcripts: string[]): Promise<Pick<Run, "earlier" | "words">> {
  const turns: Turn[] = [];
  const words: Record<string, number> = {};
  for (const transcript of transcripts) {
    for (const turn of turnsIn(transcript)) {
      turns.push(turn);
      for (const { kind, text } of [...turn.messages, ...(await writtenIn(turn, () => true))]) {
        const key = kind === "aside" ? "reply" : kindKey(kind);
        words[key] = (words[key] ?? 0) + (proseOf(text ?? "")?.words ?? 0);
      }
    }
  }
  return { earlier: earlierMessages(replies, turns), words };
}

/** Every arm's replies are held to each challenger's rules, so the baseline shows what they are followed by chance. */
export async function heldToRules(
  { replies, earlier = [] }: Pick<Run, "replies" | "earlier">,
  prompts: string[],
  arms: Arm[],
): Promise<Pick<Run, "followed" | "broken">> {
  let followed: Run["followed"];
  let broken: Run["broken"];
  for (const { label, replyRules = [] } of arms.slice(1)) {
    if (replyRules.length === 0) continue;
    const checker = await checkerOf(replyRules);
    const verdicts: Verdict[] = [];
    let language: string | undefined;
    for (const [index, reply] of replies.entries()) {
      language = (await promptLanguageOf(prompts[index] ?? "", replyRules)) ?? language;
      const messages: Text[] = [...(earlier[index] ?? []), { kind: "reply", text: reply }];
      if (reply.trim()) verdicts.push(checker.turn(messages, language).verdict);
    }
    const names = verdicts.flatMap((verdict) => [
      ...new Set(
        verdict.broken.map(({ rule, fact }) => (rule === "avoid" ? `avoid: ${fact.replace(/"[^"]*$/, '"')}` : rule)),
      ),
    ]);
    followed = { ...followed, [label]: verdicts.flatMap((verdict) => verdict.followed ?? []) };
    broken = { ...broken, [label]: names };
  }
  return { followed, broken };
}
