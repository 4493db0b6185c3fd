import { readFileSync } from "node:fs";
import type { Run } from "../src/core/comparison/experiment.ts";
import { seededRandom } from "../src/core/stats/random.ts";
import { type Box, FIXTURES } from "../tests/support/box.ts";
import { writeCorpus } from "../tests/support/corpus.ts";
import { Transcript } from "../tests/support/transcript.ts";
import { type Contender, ONSTYLE, type Row, race } from "./measure.ts";
import { installedBox } from "./setup.ts";

const SMALL_SESSIONS = 200;
const REPLY =
  "The **worker** reads `config.json` before the file is written, so the first job fails.\n\n- Wait for it.\n\n";

/** Each command, with what its output must hold. */
const COMMANDS = {
  "audit --json": '"rules"',
  "audit --json --with web.json": '"groups"',
  "rules suggest --json": '"suggestions"',
  "export --name web": "onstyle-export",
  "report --json --with web.json": '"total"',
  "report --by version": "Total",
  "rules test --style terse-ssh --reply reply.md --json || true": '"broken"',
  "compare --replay 12 --dry-run": "Plan",
  "compare --show --html page.html": "Verdict",
  "compare --show --details": "Verdict",
  "compare --list": "Concise",
};

/** A saved comparison of this many tasks, each a copy of the fixture's first with other figures. */
function comparisonOf(count: number, seed: number): { id: string } {
  const saved = JSON.parse(readFileSync(`${FIXTURES}/comparison-format-1.json`, "utf8"));
  const [random, [task]] = [seededRandom(seed), saved.tasks];
  const tasks = Array.from({ length: count }, (_, index) => ({ ...task, name: `task-${index}` }));
  const own = (saved.runs as Run[]).filter((run) => run.task === task.name);
  const runs = tasks.flatMap(({ name }) =>
    own.map((run) => ({ ...run, task: name, outputTokens: Math.ceil(random() * 1000), costUsd: random() })),
  );
  return { ...saved, tasks, runs };
}

async function boxOf(scale: number, seed: number): Promise<Box> {
  const box = await installedBox({
    "proj/reply.md": REPLY.repeat(20 * scale),
    "home/.claude/onstyle.yaml": 'styles: { "*": { rules: [{ all: { no: [dashes, bold] } }] } }',
    "bin/claude": "#!/bin/sh\necho 2.1.358",
  });
  await box.git("commit -q --allow-empty -m start");
  const sessions = SMALL_SESSIONS * scale;
  writeCorpus(box.path("home/.claude"), 1e5 * sessions, sessions, seed);
  for (let index = 0; index < sessions / 2; index++) {
    const own = Object.assign(new Transcript(`s${index}`, box.proj), { clock: Date.now() + 1000 * index });
    own.prompt(`Explain what module ${index} is for, and who calls it.`).reply(100, { text: REPLY });
    box.write({ [own.path]: own.text });
  }
  const comparison = comparisonOf(500 * scale, seed);
  box.write({ [`home/.claude/onstyle/comparisons/${comparison.id}.json`]: comparison });
  await box.onstyle(["export", "--name", "web", "--output", "web.json"]);
  return box;
}

/** Ten times the input against the input: a ratio above 10 would be growth faster than the job. */
export async function* growthCases(seed: number): AsyncGenerator<Row> {
  const [small, large] = [await boxOf(1, seed), await boxOf(10, seed)];
  for (const [words, expect] of Object.entries(COMMANDS)) {
    const run = ({ proj, env }: Box): Contender => ({ command: `cd ${proj}; ${ONSTYLE} ${words}`, env, expect });
    yield* await race(large, words, run(large), { "a tenth of the input": run(small) }, 5);
  }
}
