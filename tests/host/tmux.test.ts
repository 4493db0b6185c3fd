import { expect } from "vitest";
import { styleFile } from "../support/box.ts";
import { hostBox, until } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

const HOSTILE = "#(touch p)#[fg=red]#{pid}%Y";

tmuxTest("an attached client's bar shows each pane's own style, as text, and nothing once it is killed", async () => {
  const config = "set -g status-right 'mine é %Y;'\nset -g status-interval 1";
  const { box } = await hostBox({
    "home/.tmux.conf": config,
    "home/.claude/output-styles/odd.md": styleFile(`name: "${HOSTILE}"`),
  });
  const { open, see, type, tmux } = tmuxServer(box);
  const first = await open("exec ~/.local/bin/onstyle run --output-style Concise");
  const second = await tmux(
    "new-window",
    "-dP",
    "-F",
    "#{pane_id}",
    "exec ~/.local/bin/onstyle run --output-style odd",
  );
  for (const _ of ["first", "again"]) expect((await box.onstyle(["tmux", "setup", "--history-limit"])).status).toBe(0);
  expect(await tmux("show", "-gv", "history-limit")).toBe("20000");
  for (const [pane, tokens] of [
    [first, 111],
    [second, 222],
  ]) {
    await see(pane, "out 0");
    await type(pane, scripted({ tokens }));
  }

  // A second server is the terminal of a client of the first, and its pane has the same id as one of theirs.
  const terminal = tmuxServer(box, "terminal", "/dev/null");
  const screen = await terminal.open("env -u TMUX tmux -L default attach");
  await terminal.see(screen, /Concise \(pinned\) \| out 111 mine . 20\d\d;$/);
  await tmux("select-window", "-t", second);
  expect(await terminal.see(screen, /out 222 mine . 20\d\d;$/)).toContain(`${HOSTILE}^ | out 222 mine`);
  expect(box.has("proj/p")).toBe(false);
  const status = async (server) =>
    (
      await box.onstyle(["tmux", "status", first], {
        env: { TMUX: await server("display", "-p", "#{socket_path},#{pid},0") },
      })
    ).stdout;
  expect([screen, await status(tmux), await status(terminal.tmux)]).toEqual([
    first,
    "Concise (pinned) | out 111\n",
    "",
  ]);

  await tmux("set", "-g", "status-right", "x".repeat(39));
  await terminal.tmux("resize-window", "-x", "50");
  expect(await terminal.see(screen, /\^$/)).toMatch(/^\[0\] .*#\(touch p\)#\[fg=red\]#\{pid\}%Y\^$/m);
  await tmux("set", "-g", "status-right", "mine é %Y\\;");

  const { stdout } = await box.onstyle(["tmux", "panes"], { env: { COLUMNS: "50" } });
  expect(stdout).toMatch(/^Pane.*\n0:0\.0 +proj +Concise +yes +111 +\$[\d.]+\n0:1\.0 .* 222 /);
  expect(stdout.split("\n").filter((line) => line.length > 50)).toEqual([]);

  const claude = (await box.sh(`pgrep -P ${await tmux("display", "-p", "-t", first, "#{pane_pid}")}`)).stdout;
  process.kill(Number(claude), "SIGKILL");
  await until(async () => (await status(tmux)) === "");
  expect((await box.json(["tmux", "panes"])).panes).toMatchObject([{ pane: second, style: HOSTILE }]);

  await box.onstyle(["uninstall"]);
  expect([
    box.read("home/.tmux.conf"),
    await tmux("-u", "show", "-gv", "status-right"),
    await tmux("show", "-gv", "status-right-length"),
  ]).toEqual([config, "mine é %Y;", "40"]);
});
