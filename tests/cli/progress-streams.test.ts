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
