import { hostBox } from "../tests/support/host.ts";
import { ONSTYLE, type Row, race } from "./measure.ts";

const RUNS = 24;

export async function* compareCases(): AsyncGenerator<Row> {
  for (const count of [10, 10_000]) {
    const files = Array.from({ length: count }, (_, index) => [
      `proj/src/${index % 200}/${index}.txt`,
      `line ${index}\n`.repeat(100),
    ]);
    const { box } = await hostBox(Object.fromEntries(files), { install: false });
    await box.git("init -q && git add -A && git -c gc.auto=0 commit -qm start");
    await box.onstyle(["install", "--link", "--scope", "local"], { cwd: "elsewhere" });
    const loop = (more: string) => ({
      command: `for run in $(seq ${RUNS / 2}); do for style in default Concise; do
        echo go | claude -p --output-format json --permission-mode acceptEdits --settings '{"outputStyle":"'$style'"${more}}'
      done; done`,
    });
    // Claude Code takes a while to start its sandbox, which runs have wherever it is available.
    const loops = { "bare loop": loop(""), "bare loop, sandboxed": loop(',"sandbox":{"enabled":true}') };
    yield* await race(
      box,
      `${RUNS} runs, ${count} files`,
      { command: `${ONSTYLE} compare --yes --task go --runs ${RUNS / 2}`, expect: "Verdict" },
      loops,
      3,
    );
  }
}
