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
    const call = `echo go | claude -p --output-format json --permission-mode acceptEdits --settings "{\\"outputStyle\\":\\"$style\\"}"`;
    const loop = {
      "bare loop": {
        command: `for run in $(seq ${RUNS / 2}); do for style in default Concise; do ${call}; done; done`,
      },
    };
    yield* await race(
      box,
      `${RUNS} runs, ${count} files`,
      { command: `${ONSTYLE} compare --yes --task go --runs ${RUNS / 2}`, expect: "Ratio" },
      loop,
      3,
    );
  }
}
