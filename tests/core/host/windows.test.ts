import { expect, test } from "vitest";
import { parseFlags } from "../../../src/core/host/flags.ts";
import { parseStatuslineCommand, statuslineCommand } from "../../../src/core/host/statusline.ts";

test.each([
  ["C:\\a;d:/b c;relative", ["C:\\a", "d:/b c"]],
  ["/a/x:~/b:relative", ["/a/x", "~/b"]],
])("the plugin folders in %s are %j", (list, folders) =>
  expect(parseFlags([], { CLAUDE_CODE_PLUGIN_DIRS: list }).pluginDirs).toEqual(folders),
);

test("a statusline for Windows gives back the command that it wraps, quotes and all", () => {
  const setup = { segments: "style,cost", with: `echo 'it''s' "100% $HOME"; é`, withUser: false };
  expect(parseStatuslineCommand(statuslineCommand(setup, "C:/Users/O'Neil B/current"))).toEqual(setup);
});
