import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { seededRandom } from "../../src/core/stats/random.ts";
import { Transcript } from "./transcript.ts";

export interface Corpus {
  total: number;
  subagents: number;
  byStyle: Record<string, number>;
  /** The session written last, which a benchmark goes on with. */
  last: { path: string; transcript: Transcript; style: string };
}

const STYLES = ["default", "default", "Concise", "Concise", "Explanatory", "Brève 简"];
const WORDS =
  'let total = items.map(item => item.size) ; return "done" if else the file was not found in C:\\src { } // 17 naïve ✓'.split(
    " ",
  );

/** Writes seeded sessions with tool calls, subagents, forks and switches. The mix of lines follows real ones. */
export function writeCorpus(configDir: string, bytes: number, sessions: number, seed: number): Corpus {
  const random = seededRandom(seed);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  const skewed = (median: number, spread: number): number =>
    Math.ceil(median * Math.exp(spread * 2 * (random() + random() + random() - 1.5)));
  const hex = (): string =>
    Math.floor(random() * 2 ** 32)
      .toString(16)
      .padStart(8, "0");
  const newId = (): string => `${hex()}${hex()}${hex()}${hex()}`.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const pools = [WORDS, WORDS.slice(0, -2), WORDS.slice(0, -2)].map((words) =>
    Array.from({ length: 120_000 }, () => pick(words) + (random() < 0.1 ? "\n" : " ")).join(""),
  );
  const prose = (length: number): string => {
    const start = Math.floor(random() * 200_000);
    return pick(pools).slice(start, start + length);
  };
  const corpus = { total: 0, subagents: 0, byStyle: {} as Record<string, number> };

  function respond(transcript: Transcript, style: string, callsTool: boolean): void {
    if (style !== "default" && !transcript.sidechain) transcript.attach({ type: "output_style", style });
    const tokens = skewed(260, 1);
    const id = `msg_${hex()}${hex()}${hex()}`;
    if (random() < 0.5)
      transcript.reply(1, {
        id,
        stop: null,
        block: { type: "thinking", thinking: prose(skewed(300, 1)), signature: hex().repeat(100) },
      });
    if (!callsTool || random() < 0.6) transcript.reply(tokens, { id, text: prose(skewed(200, 1)) });
    if (callsTool)
      transcript.reply(tokens, {
        id,
        stop: "tool_use",
        block: { type: "tool_use", id: "toolu_1", name: "Bash", input: { command: prose(skewed(150, 1.4)) } },
      });
    corpus.total += tokens;
    if (transcript.sidechain) corpus.subagents += tokens;
    else corpus.byStyle[style] = (corpus.byStyle[style] ?? 0) + tokens;
  }

  function fill(transcript: Transcript, budget: number, startingStyle: string): string {
    let [style, size, counted] = [startingStyle, 0, 0];
    const isFull = (): boolean => {
      for (; counted < transcript.lines.length; counted++) size += transcript.lines[counted]?.length ?? 0;
      return size >= budget;
    };
    do {
      transcript.prompt(prose(skewed(150, 1)));
      if (counted === 0)
        transcript.attach({ type: "prompt_snapshot", systemPrompt: [prose(Math.min(30_000, budget / 10))] });
      if (!transcript.sidechain && (counted === 0 || random() < 0.05)) {
        style = pick(STYLES);
        transcript.style(style === "default" ? null : style);
      }
      for (let calls = skewed(5, 1); calls > 0 && !isFull(); calls--) {
        respond(transcript, style, true);
        transcript.toolResult(prose(Math.min(skewed(900, 1.6), budget / 4)));
        for (let left = skewed(1, 0.7) - 1; left > 0; left--)
          transcript.progress({ type: "bash_progress", output: prose(skewed(150, 1)) });
      }
      respond(transcript, style, false);
    } while (!isFull());
    return style;
  }

  const save = (path: string, { text }: Transcript): void => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };

  const weights = Array.from({ length: sessions }, () => skewed(1000, 1.2));
  const share = bytes / weights.reduce((sum, weight) => sum + weight);
  let last: Corpus["last"] | undefined;
  weights.forEach((weight, index) => {
    const budget = weight * share;
    const parent = last && random() < 0.15 && (weights[index - 1] ?? 0) < weight * 0.7 ? last.transcript : undefined;
    const transcript =
      parent?.fork(newId()) ?? Object.assign(new Transcript(newId(), `/home/dev/project-${index % 6}`), { newId });
    transcript.clock = Math.max(transcript.clock, Date.UTC(2026, 9, 1) + (index * 30 * 86_400_000) / sessions);
    const path = transcript.path.replace("home/.claude", () => configDir);
    const agents = sessions > 1 ? Math.floor(budget / 1_000_000) : 0;
    for (let agent = 0; agent < agents; agent++) {
      const subagent = Object.assign(new Transcript(transcript.id, transcript.cwd), {
        newId,
        sidechain: true,
        clock: transcript.clock,
      });
      fill(subagent, 150_000, "default");
      save(path.replace(/\.jsonl$/, `/subagents/agent-${hex()}.jsonl`), subagent);
    }
    last = { path, transcript, style: fill(transcript, budget - agents * 150_000, "default") };
    save(path, transcript);
  });
  return { ...corpus, last: last as Corpus["last"] };
}
