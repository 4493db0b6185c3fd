import { rmSync } from "node:fs";
import { emptyNode, ONSTYLE, type Row, race } from "./measure.ts";
import { installedBox, styleFiles } from "./setup.ts";

const QUICK = ["--help", "list", "show", "why"];
const OTHERS = [
  "use concise",
  "new fresh",
  "rules test a.txt",
  "complete -- use c",
  "run -- -p x",
  "doctor",
  "install",
  "uninstall --dry-run",
  "tmux setup",
];

export async function* commandCases(): AsyncGenerator<Row> {
  for (const count of [3, 500]) {
    // A claude that does nothing, so that `run` is timed alone.
    const box = await installedBox({ ...styleFiles(count), "bin/claude": "#!/bin/sh\necho 2.1.358" });
    const prepare = (): void => {
      for (const file of ["output-styles/fresh.md", "settings.local.json"])
        rmSync(box.path(`proj/.claude/${file}`), { force: true });
    };
    for (const words of count > 3 ? [...QUICK, "doctor"] : [...QUICK, ...OTHERS]) {
      yield* await race(
        box,
        `${words}, ${count} styles`,
        { command: `${ONSTYLE} ${words}`, prepare },
        emptyNode(box),
        15,
      );
    }
  }
}
