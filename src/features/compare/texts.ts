import { kindKey } from "../../core/audit/kinds.ts";
import { unique } from "../../core/checks/check.ts";
import { isMessage, type Text, unreadable, WRITTEN_KINDS } from "../../core/checks/kinds.ts";
import type { Experiment, Run } from "../../core/comparison/experiment.ts";
import { storedTextSchema } from "../../core/comparison/experiment.ts";
import { type Break, score, type Verdict } from "../../core/rules/verdict.ts";
import type { TextRule } from "../../core/style/rules.ts";
import type { ProjectFiles } from "../../core/written/call.ts";
import { turnsIn } from "../../system/history/turns.ts";
import { checkTexts, promptLanguageOf, proseOf } from "../../system/rules/checker.ts";
import { writtenIn } from "../../system/rules/turn-texts.ts";

// What a run wrote, and how that kept each arm's rules.

export type RunTexts = Pick<Run, "replies" | "earlier" | "written" | "words">;

/** A comparison keeps only a path from the project's root, since its copies of the project are gone. */
const toStore = (text: Text): Text => storedTextSchema.parse(text);

/** Words are counted by the kinds that `audit` has, so that a style which shortens the chat and bloats the comments shows. */
export async function textsOfRun(replies: string[], transcripts: string[], project: ProjectFiles): Promise<RunTexts> {
  const turns: { reply: string; earlier: Text[]; written: Text[] }[] = [];
  const words: Record<string, number> = {};
  for (const transcript of transcripts) {
    for (const turn of turnsIn(transcript)) {
      const written = await writtenIn(turn, WRITTEN_KINDS, project);
      turns.push({ reply: turn.reply, earlier: turn.messages.filter(({ kind }) => kind !== "reply"), written });
      for (const { kind, text } of [...turn.messages, ...written]) {
        const key = kind === "aside" ? "reply" : kindKey(kind);
        words[key] = (words[key] ?? 0) + (proseOf(text)?.words ?? 0);
      }
    }
  }
  // A slash command is a prompt that starts no turn of its own.
  const own = replies.map((reply, index) =>
    turns.length === replies.length ? turns[index] : turns.find((one) => one.reply === reply),
  );
  const earlier = own.map((turn) => turn?.earlier.map(toStore) ?? []);
  const written = own.map((turn) => turn?.written.map(toStore) ?? []);
  return { replies, earlier: earlier.flat().length > 0 ? earlier : undefined, written, words };
}

/** A run that an earlier onstyle saved has only the counts of what its calls left. */
const unsavedTexts = ({ words }: RunTexts): Text[] =>
  WRITTEN_KINDS.filter((kind) => !words || words[kindKey(kind)] !== undefined).map((kind) => unreadable(kind));

async function verdictsOn(run: RunTexts, prompts: string[], rules: TextRule[]): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  let language: string | undefined;
  for (const [index, reply] of run.replies.entries()) {
    language = (await promptLanguageOf(prompts[index] ?? "", rules)) ?? language;
    const before = [...(run.written?.[index] ?? unsavedTexts(run)), ...(run.earlier?.[index] ?? [])];
    if (reply.trim())
      verdicts.push(score(await checkTexts([...before, { kind: "reply", text: reply }], rules, language)));
  }
  return verdicts;
}

const nameOf = ({ rule, value, fact, in: kind }: Break): string =>
  `${value === undefined ? rule : `${rule}: ${fact}`}${isMessage(kind) ? "" : ` (${kind})`}`;

/** Every arm's turns are held to each challenger's rules, or to those of `--rules`, so the baseline has a score to beat. */
export async function heldToRules(
  run: RunTexts,
  prompts: string[],
  { arms, heldTo }: Pick<Experiment, "arms" | "heldTo">,
): Promise<Pick<Run, "followed" | "broken" | "unchecked">> {
  const scores: Pick<Run, "followed" | "broken" | "unchecked"> = {
    followed: undefined,
    broken: undefined,
    unchecked: undefined,
  };
  for (const { label, replyRules = [] } of arms.slice(1)) {
    const rules = heldTo?.rules ?? replyRules;
    if (rules.length === 0) continue;
    const verdicts = await verdictsOn(run, prompts, rules);
    const unchecked = verdicts.filter(({ followed }) => followed === null).length;
    scores.followed = { ...scores.followed, [label]: verdicts.flatMap(({ followed }) => followed ?? []) };
    scores.broken = { ...scores.broken, [label]: verdicts.flatMap(({ broken }) => unique(broken.map(nameOf))) };
    if (unchecked > 0) scores.unchecked = { ...scores.unchecked, [label]: unchecked };
  }
  return scores;
}
