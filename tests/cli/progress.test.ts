import { expect } from "vitest";
import { Box, cli } from "../support/box.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

tmuxTest.each(["doctor", "report", "audit"])(
  "%s says what it is waiting for, and then clears that line",
  async (name) => {
    const box = new Box({
      "bin/ssh": '#!/bin/sh\nuntil [ -f "$HOME/go" ]; do sleep 0.1; done; echo refused >&2; exit 255',
    });
    const { open, see } = tmuxServer(box);
    const pane = await open(`${cli(name, "--host", "web").join(" ")}; echo ended; sleep 60`);
    await see(pane, "Waiting for the hosts...");
    box.write({ "home/go": "" });
    expect(await see(pane, "ended")).not.toContain("Waiting");
  },
);
