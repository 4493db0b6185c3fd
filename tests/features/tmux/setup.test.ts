import { expect, test } from "vitest";
import { tmuxText } from "../../../src/core/text/printable.ts";
import { Box } from "../../support/box.ts";
import { tmuxServer, tmuxTest } from "../../support/tmux.ts";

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

const ECHO = "$HOME #{host_short}";

tmuxTest(
  "a config that is also a shell script still runs, and a theme that sets the bar late keeps the segment",
  async () => {
    const script = (commands, code) => `# : << 'EOF'\n${commands}\n# EOF\n# ${code}\n`;
    const theme = `tmux set -g status-right '${ECHO}' \\; set -g status-right-length 50`;
    const files = {
      "home/.tmux.conf": script("source ~/.tmux.conf.local\nrun 'cut -c3- ~/.tmux.conf | sh'", theme),
      "home/.tmux.conf.local": script("set -g mouse on", "echo ran"),
    };
    const box = new Box(files);
    await box.onstyle(["tmux", "setup"]);
    expect(box.read("home/.tmux.conf")).toBe(files["home/.tmux.conf"]);
    expect(await box.sh("cut -c3- ~/.tmux.conf.local | sh")).toEqual({ status: 0, stdout: "ran\n", stderr: "" });

    const { open, tmux } = tmuxServer(box);
    await open("sleep 600");
    // tmux 3.4 prints a `$` with a backslash, so the bar is known by its length.
    const bar = () => tmux("display", "-p", "#{m:*@onstyle*,#{status-right}} #{n:status-right} #{status-right-length}");
    expect(await bar()).toBe(`1 ${ECHO.length + 14} 91`);
    await box.sh(theme);
    expect(await bar()).toBe(`1 ${ECHO.length + 14} 91`);
    await box.onstyle(["uninstall"]);
    expect(await bar()).toBe(`0 ${ECHO.length} 50`);
    expect([box.read("home/.tmux.conf.local"), await tmux("show-hooks", "-g")]).toEqual([
      files["home/.tmux.conf.local"],
      expect.not.stringContaining("onstyle"),
    ]);
  },
);

tmuxTest("a name with any run of # is drawn as written", async () => {
  const name = "a##b #{host} ##[fg=red] #(id) ###H";
  const box = new Box({ "home/name": `${tmuxText(name)}\n` });
  box.write({
    "home/.tmux.conf": `set -g status-right-length 80\nset -g @job '#(cat ~/name)'\nset -g status-right '#{E:@job}'`,
  });
  await tmuxServer(box).open("sleep 600");
  const screen = tmuxServer(box, "screen", "/dev/null");
  expect(await screen.see(await screen.open("env -u TMUX tmux -L default attach"), /a#.*H/)).toContain(name);
});

tmuxTest("a session's own bar never becomes the global one, and a bar with no length limit gets none", async () => {
  const box = new Box({ "home/.tmux.conf": "set -g status-right everyone\nset -g status-right-length 0\n" });
  await box.onstyle(["tmux", "setup"]);
  const { open, tmux } = tmuxServer(box);
  const bar = (...flags) => Promise.all(["", "-length"].map((end) => tmux("show", ...flags, `status-right${end}`)));
  await open("sleep 600");
  expect(await bar("-v")).toEqual(["", ""]);
  await box.sh(
    "tmux set status-right mine \\; set status-right-length 9 \\; source ~/.tmux.conf \\; new -d 'sleep 600'",
  );
  expect(await bar("-gv")).toEqual(["#{E:@onstyle} everyone", "0"]);
  await tmux("kill-session", "-t", "1");
  await box.onstyle(["uninstall"]);
  expect([await bar("-v"), await bar("-gv")]).toEqual([
    ["mine", "9"],
    [expect.stringMatching(/everyone$/), "0"],
  ]);
});

test("a config that is a shell script is left alone where its .local file does not exist yet", async () => {
  const config = "# : << 'EOF'\nsource -q ~/.tmux.conf.local\n# EOF\n";
  const box = new Box({ "home/.tmux.conf": config });
  await box.onstyle(["tmux", "setup"]);
  expect([box.read("home/.tmux.conf"), box.read("home/.tmux.conf.local")]).toEqual([
    config,
    expect.stringContaining("@onstyle"),
  ]);
});

test("the last history-limit of a config is the one that counts", async () => {
  const box = new Box({ "home/.tmux.conf": "set -g history-limit 50000\nset-option -g history-limit 3000\n" });
  expect((await box.json(["tmux", "setup", "--dry-run"])).lowHistoryLimit).toBe(3000);
});
