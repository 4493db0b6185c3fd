import { chmodSync, rmSync } from "node:fs";
import { writeCorpus } from "../tests/support/corpus.ts";
import { CCUSAGE, ONSTYLE, type Row, race } from "./measure.ts";
import { forget, grow, installedBox } from "./setup.ts";

const CORPORA = [
  ["100 MB", 1e8, 60],
  ["1 GB", 1e9, 600],
  ["2,000 small files", 2e7, 2000],
  ["20,000 small files", 2e8, 20_000],
] as const;

export async function* reportCases(seed: number): AsyncGenerator<Row> {
  chmodSync(CCUSAGE, 0o755);
  for (const [name, bytes, sessions] of CORPORA) {
    const box = await installedBox();
    const corpus = writeCorpus(box.path("home/.claude"), bytes, sessions, seed);
    // Both must print the corpus's true total.
    const expect = (): string => `"outputTokens": ${corpus.total}`;
    const ours = { command: `${ONSTYLE} report --json`, expect };
    const peer = { ccusage: { command: `${CCUSAGE} claude daily --offline --json`, expect } };
    yield* await race(box, `first report, ${name}`, { ...ours, prepare: () => forget(box, "history") }, peer, 7);
    yield* await race(box, `after one session grew, ${name}`, { ...ours, prepare: () => grow(corpus) }, peer, 7);
    if (bytes === 1e9) {
      const { id } = corpus.last.transcript;
      yield* await race(box, `report --html, ${name}`, { command: `${ONSTYLE} report --html page.html` }, peer, 3);
      yield* await race(box, `diff, ${name}`, { command: `${ONSTYLE} diff ${id} ${id}` }, peer, 3);
    }
    rmSync(box.root, { recursive: true });
  }
}
