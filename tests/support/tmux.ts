import { onTestFinished, test } from "vitest";
import { type Box, lacks } from "./box.ts";
import { until } from "./host.ts";

export const tmuxTest = test.skipIf(lacks("tmux"));

/** A tmux server on a socket of its own, ended with the test. */
export function tmuxServer(box: Box, name = "default", config?: string) {
  const tmux = async (...args: string[]): Promise<string> => {
    const { stdout, stderr, status } = await box.run(["tmux", "-L", name, ...(config ? ["-f", config] : []), ...args]);
    if (status !== 0) throw new Error(stderr);
    return stdout.trimEnd();
  };
  onTestFinished(() =>
    tmux("kill-server").then(
      () => undefined,
      () => undefined,
    ),
  );

  async function see(pane: string, wanted: string | RegExp): Promise<string> {
    let screen = "";
    const shows = async (): Promise<boolean> => {
      screen = await tmux("capture-pane", "-p", "-t", pane);
      return typeof wanted === "string" ? screen.includes(wanted) : wanted.test(screen);
    };
    await until(shows, () => `Wanted ${wanted} on:\n${screen}`);
    return screen;
  }

  return {
    tmux,
    see,
    /** Starts a session, and gives its pane's id. */
    open: (command: string, columns = 120): Promise<string> =>
      tmux("new-session", "-dP", "-F", "#{pane_id}", "-x", String(columns), "-y", "40", command),
    async type(pane: string, text: string): Promise<void> {
      await tmux("send-keys", "-t", pane, "-l", text);
      // Keys that arrive together are taken for a paste, in which Enter is a line break.
      await new Promise((wake) => setTimeout(wake, 500));
      await tmux("send-keys", "-t", pane, "Enter");
    },
  };
}
