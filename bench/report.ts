import { chmodSync, rmSync } from "node:fs";
import { Box } from "../tests/support/box.ts";
import { writeCorpus } from "../tests/support/corpus.ts";
import { CCUSAGE, emptyNode, ONSTYLE, type Row, race } from "./measure.ts";
import { forget, grow, installedBox } from "./setup.ts";

const CORPORA = [
  ["1 GB", 1e9, 600],
  ["3,000 small sessions, 150 MB", 1.5e8, 3000],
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
      const [{ name: id }, { name: other }] = (await box.json(["report", "--by", "session"])).groups;
      yield* await race(box, `report --html, ${name}`, { command: `${ONSTYLE} report --html page.html` }, peer, 3);
      yield* await race(box, `diff, ${name}`, { command: `${ONSTYLE} diff ${id} ${other}` }, peer, 3);
    }
    rmSync(box.root, { recursive: true });
  }
}

/** For its memory. It needs 10 GB of disk and some minutes, so it is a group of its own. */
export async function* hugeCases(seed: number): AsyncGenerator<Row> {
  const box = await installedBox();
  const { total } = writeCorpus(box.path("home/.claude"), 1e10, 6000, seed);
  const ours = { command: `${ONSTYLE} report --json`, expect: `"outputTokens": ${total}` };
  yield* await race(box, "first report, 10 GB", { ...ours, prepare: () => forget(box, "history") }, emptyNode(box), 1);
  yield* await race(box, "repeated, 10 GB", ours, emptyNode(box), 3);
  rmSync(box.root, { recursive: true });
}

/** A hundred machines' exports of 1,000 sessions each, against a stored report of 10,000 like them. */
export async function* teamCases(seed: number): AsyncGenerator<Row> {
  const [box, lead] = [await installedBox(), await installedBox()];
  let total = 0;
  for (let index = 0; index < 100; index++) {
    const machine = new Box();
    total += writeCorpus(machine.path("home/.claude"), 1e7, 1000, seed + 1 + index).total;
    await machine.onstyle(["export", "--name", `web${index}`, "--output", lead.path(`proj/${index}.json`)]);
    rmSync(machine.root, { recursive: true });
  }
  writeCorpus(box.path("home/.claude"), 1e8, 10_000, seed);
  const stored = { "a stored report of 10,000": { command: `${ONSTYLE} report --json` } };
  const merge = { command: `${ONSTYLE} report --json --with ${lead.proj}/*.json`, env: { HOME: lead.home } };
  yield* await race(box, "report --with 100 exports", { ...merge, expect: `"outputTokens": ${total}` }, stored, 5);
  yield* await race(box, "export, 10,000 sessions", { command: `${ONSTYLE} export --name web` }, stored, 5);
}
