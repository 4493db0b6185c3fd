import { expect, test } from "vitest";
import { Box } from "../support/box.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

const XDG = "home/.config/tmux/tmux.conf";

tmuxTest("setup edits the config that exists, once, and a new server loads it", async () => {
  const original = "set -g history-limit 50000\nset -g status-right '#H'\n";
  const box = new Box({ [XDG]: original });
  const env = { CLAUDE_CONFIG_DIR: box.path("it's #here") };
  expect((await box.onstyle(["tmux", "setup", "--dry-run"], { env })).stdout).toContain("+# >>> onstyle >>>");
  expect(box.read(XDG)).toBe(original);
  await box.onstyle(["tmux", "setup", "--history-limit"], { env });
  const once = box.read(XDG);
  await box.onstyle(["tmux", "setup"], { env });
  expect([box.read(XDG), box.has("home/.tmux.conf")]).toEqual([once, false]);

  const { open, tmux } = tmuxServer(box);
  await open("sleep 600");
  const options = await Promise.all(
    ["status-right", "history-limit", "@onstyle-config"].map((name) => tmux("show", "-gv", name)),
  );
  expect(options).toEqual(["#{E:@onstyle} #H", "50000", env.CLAUDE_CONFIG_DIR]);
  await box.write({ [XDG]: `${once}set -g mouse on\n` }).onstyle(["uninstall"], { env });
  expect(box.read(XDG)).toBe(`${original}set -g mouse on\n`);
});

tmuxTest(
  "a reload keeps room for the segment, and a higher history-limit from another file is not lowered",
  async () => {
    const box = new Box({
      "home/.tmux.conf": "set -g status-right-length 30\nsource-file ~/more.conf\n",
      "home/more.conf": "set -g history-limit 100000\n",
    });
    await box.onstyle(["tmux", "setup", "--history-limit"]);
    const { open, tmux } = tmuxServer(box);
    await open("sleep 600");
    await tmux("source-file", box.path("home/.tmux.conf"));
    expect(await tmux("display", "-p", "#{status-right-length} #{history-limit}")).toBe("71 100000");
    await box.onstyle(["uninstall"]);
    expect(await tmux("show", "-gv", "status-right-length")).toBe("30");
  },
);

test("without a terminal it only offers a longer history, and uninstall removes a config that it made", async () => {
  const box = new Box();
  expect((await box.onstyle(["tmux", "setup"])).stdout).toContain("--history-limit raises it");
  expect(box.read("home/.tmux.conf")).not.toContain("history-limit");
  await box.onstyle(["uninstall"]);
  expect(box.has("home/.tmux.conf")).toBe(false);
});
