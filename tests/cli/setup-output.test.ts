import { expect, test } from "vitest";
import { version } from "../../package.json";
import { Box } from "../support/box.ts";

test("what a person sees from install to uninstall", async () => {
  const box = new Box({
    "home/.claude/settings.json": { statusLine: { type: "command", command: "echo mine" } },
    "proj/.claude/settings.json": { outputStyle: "Concise" },
  });
  const lines = [
    "install --link",
    "new ops --from Concise",
    "use OPS",
    "doctor",
    "use --unset",
    "use opz",
    "tmux setup",
    "tmux panes",
    "uninstall",
    "uninstall --purge --dry-run",
  ];
  let screen = "";
  for (const line of lines) {
    const { stdout, stderr, status } = await box.onstyle(line.split(" "), { env: { COLUMNS: "400" } });
    screen += `$ onstyle ${line}\n${stdout}${stderr}[${status}]\n\n`;
  }
  const steady = screen
    .replaceAll(box.root, "")
    .replaceAll(version, "VERSION")
    .replace(/backups\/\S+/g, "backups/COPY");
  await expect(steady).toMatchFileSnapshot("snapshots/setup.txt");
});
