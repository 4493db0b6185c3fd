import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { recordingPaths, statOf } from "../disk/read.ts";
import { statePath } from "../disk/state.ts";
import { writeWatching } from "../session/idle-file.ts";
import { isPaneId } from "./pane.ts";

interface Bar {
  text: string;
  /** Of the Claude Code that it speaks of. */
  pid?: number;
}

/** Draws a pane's segment, and lets the launcher print it again with no Node until something that it rests on changes. */
export async function keepingBar(context: Context, pane: string, draw: () => Promise<Bar>): Promise<string> {
  const now = Date.now();
  const [{ text, pid }, paths] = await recordingPaths(() => {
    // An upgrade may draw it otherwise.
    statOf(`${context.ownDir}/current/run`);
    return draw();
  });
  const server = context.env.TMUX?.replace(/,[^,]*$/, "");
  if (!server || !isPaneId(pane)) return text;
  const conditions = [
    `[ "\${TMUX%,*} $*" = ${shellWord([server, ...context.args].join(" "))} ]`,
    ...(pid ? [`kill -0 ${pid}`] : []),
  ];
  const answer = text ? `printf '%s\\n' ${shellWord(text)}` : ":";
  const path = statePath(context, "idle", `bar-${server.split(",").at(-1)}-${pane.slice(1)}`);
  // A scan that has more to read has just written its history, which fails these tests at once.
  writeWatching(context, path, paths, now, (tests) => `${[...conditions, ...tests, answer].join(" &&\n")} && exit 0\n`);
  return text;
}
