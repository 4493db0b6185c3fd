import { expect } from "vitest";
import { Box, cli } from "../support/box.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

tmuxTest("progress stays on the terminal when the output goes to a file", async () => {
  const box = new Box({ "bin/ssh": '#!/bin/sh\nuntil [ -f "$HOME/go" ]; do sleep 0.1; done; exit 255' });
  const { open, see } = tmuxServer(box);
  const report = cli("report", "--json", "--host", "web").join(" ");
  const pane = await open(`${report} > ${box.path("out.json")}; echo ended; sleep 60`);
  await see(pane, "Waiting for the hosts...");
  box.write({ "home/go": "" });
  await see(pane, "ended");
  expect(JSON.parse(box.read("out.json"))).toHaveProperty("total");
});

tmuxTest("progress erases neither a label before it nor what the user is typing", async () => {
  const box = new Box({ "home/.claude/onstyle.yaml": 'styles: { "*": { rules: [{ reply: { no: [emoji] } }] } }' });
  const { open, see, type } = tmuxServer(box);
  const check = (text) => cli("check", "--in", "reply", text).join(" ");
  // The marker comes later than a progress line would.
  const pane = await open(`printf 'label: '; ${check("'all fine'")}; (sleep 2; echo late) & ${check("-")}; sleep 60`);
  await see(pane, "label: Checked 1 text");
  await type(pane, "my words");
  expect(await see(pane, "late")).not.toContain("Checking");
});
