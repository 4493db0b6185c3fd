import type { ModAnswer, Note, Orders, Question } from "../src/core/host/mod-protocol.ts";
import type { Host, On } from "./mod-api.ts";

// This runs inside Claude Code, with no Node. It asks our program, and applies the answer.
// Claude Code checks its source: `$` goes only to top-level functions, and row names are literals.

/** Kept with the conversation, so that a fork in another process can name the session whose pin it takes. */
const PINNED_SESSION = { plugin: "onstyle", key: "pinnedSession" } as const;
const PATIENCE_MS = 5000;
/** /style may have to start a second Claude Code, for the text of a built-in. */
const COMMAND_PATIENCE_MS = 20_000;
/** After it has timed out, our program is left alone this long, so that it holds up one prompt at most. */
const REST_MS = 60_000;
/** Claude Code writes a reply to the transcript a moment after the turn has ended. */
const TRANSCRIPT_LAG_MS = 400;
/** Only the whole plugin has this. The installed copy of its dist folder has the launcher at its root. */
const PLUGIN_LAUNCHER = "scripts/plugin.sh";
const LAUNCH = `export CLAUDE_PID=$PPID; onstyle=$0/${PLUGIN_LAUNCHER}; [ -f "$onstyle" ] || onstyle=$0/run; . "$onstyle"`;
const WINDOWS_ADVICE =
  "On Windows the plugin works only beside an install. From a release, run: onstyle-windows-x64.exe install.";
const NO_ANSWER = "onstyle gave no answer. To see why, run: onstyle doctor";

/** Our program's last answer. Its orders stand until another comes, and with none everything passes unchanged. */
interface Last
  extends Pick<ModAnswer, "orders" | "isSettled" | "upcoming">,
    Partial<Pick<Question, "session" | "parent">> {
  /** The question that it answered. */
  asked?: string;
  /** When our program last took too long. */
  timedOutAt?: number;
}

let last: Last = {};
/** One question at a time, so that no note is given twice. */
let queue: Promise<unknown> = Promise.resolve();
/** Managed settings can keep the hook events from us, and with them Claude Code's text for the style. */
let hearsHooks = false;
/** The status segment, where the plugin is the only install. */
let segment = "";
/** The plugin was still being built when the segment was last drawn. */
let awaitsBuild = false;

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

function isOnWindows($: Host): boolean {
  return !$.plugin.root.startsWith("/");
}

/** Windows has no sh, and runs the installed copy. Undefined where there is none. */
async function programOf($: Host): Promise<string[] | undefined> {
  if (!isOnWindows($)) return ["/bin/sh", "-c", LAUNCH, $.plugin.root];
  const config = (await $.env.get("CLAUDE_CONFIG_DIR")) || `${await $.env.get("USERPROFILE")}/.claude`;
  const folder = (await $.env.get("ONSTYLE_PROGRAM_DIR")) || `${config}/onstyle/current`;
  const program = [`${folder}/node.exe`, `${folder}/windows-run.cjs`];
  return (await $.fs.exists(`${folder}/version`)) ? program : undefined;
}

/** Undefined where our program gave nothing in time. */
async function run($: Host, words: string[], input: object, isCommand = false): Promise<string | undefined> {
  if (!isCommand && Date.now() < (last.timedOutAt ?? 0) + REST_MS) return undefined;
  const program = await programOf($);
  if (!program) return words[0] === "mod" ? JSON.stringify({ text: WINDOWS_ADVICE, failed: true }) : "";
  const env = { CLAUDE_CODE_SESSION_ID: await $.session.id() };
  const options = { stdin: JSON.stringify(input), env, timeoutMs: isCommand ? COMMAND_PATIENCE_MS : PATIENCE_MS };
  const ran = await $.process.run([...program, ...words], options).catch(() => undefined);
  last.timedOutAt = ran ? undefined : Date.now();
  return ran?.stdout.trim();
}

const lastNoteIn = async ($: Host): Promise<Note | undefined> =>
  (await $.session.messages<Note>({ name: "onstyle.note" })).at(-1)?.data;

async function describeSession($: Host): Promise<Omit<Question, "event">> {
  return {
    hearsHooks,
    session: await $.session.id(),
    transcript: (await $.session.info()).transcriptPath,
    dir: await $.session.root(),
    cwd: await $.session.cwd(),
    version: (await $.session.version()).version,
    reported: (await $.settings.read({ key: "outputStyle" })) || "default",
    isManaged: (await $.settings.read({ key: "outputStyle", source: "policy" })) !== undefined,
    lastNote: await lastNoteIn($),
  };
}

function parseAnswer(output = ""): ModAnswer {
  try {
    return JSON.parse(output);
  } catch {
    return { text: NO_ANSWER, failed: true };
  }
}

async function ask($: Host, event: Question["event"], detail?: string): Promise<ModAnswer> {
  const described = await describeSession($);
  const { session } = described;
  const follows = event === "start" && (detail === "clear" || detail === "fork");
  // The orders go on through /clear and into a fork. They are nothing to a session that is resumed.
  if (follows)
    last = { ...last, session, parent: last.parent ?? last.session ?? (await $.state.get(PINNED_SESSION)).value };
  else if (last.session !== session) last = { session, timedOutAt: last.timedOutAt };

  const asked = JSON.stringify(described);
  const isRoutine = event === "instructions" || (event === "prompt" && last.isSettled);
  if (isRoutine && asked === last.asked) return last;
  const question: Question = { ...described, event, detail, parent: last.parent };
  const answer = parseAnswer(await run($, ["mod"], question, event === "style"));
  const { orders, isSettled } = answer;
  const isSwitch = orders && event.endsWith("style") && orders.style !== last.orders?.style;
  const upcoming = isSwitch || answer.upcoming ? answer.upcoming : last.upcoming;
  if (orders || isSettled) last = { session, asked, orders, isSettled, upcoming };
  else last.isSettled = false;
  if (orders?.isPinned && (await $.state.get(PINNED_SESSION)).value !== session)
    await $.state.set(PINNED_SESSION, session, { lasts: "transcript" });
  return answer;
}

/** Gives the model the note that the orders call for, unless it has it. A compaction takes ours away with the rest. */
async function giveNote($: Host, { note, notice }: Orders, wasCompacted: boolean): Promise<void> {
  const given = await lastNoteIn($);
  if (!note || (note.id === given?.id && !wasCompacted) || !(note.isPinned || given?.isPinned)) return;
  const { text, ...data } = note;
  const content = [{ type: "text", text }];
  const { deny } = await $.session.append({ message: { type: "user", name: "onstyle.note", content, data } });
  if (deny) last.orders = undefined;
  const told = deny ? `The style's text was refused, so Claude Code's own applies: ${deny}` : notice;
  if (told) $.ui.log(told);
}

async function refresh($: Host, event: Question["event"], detail?: string): Promise<void> {
  const { failed } = await ask($, event, detail);
  if (event !== "instructions") last.upcoming = undefined;
  if (failed && !last.orders && (await $.state.get(PINNED_SESSION)).value === last.session)
    $.ui.log(`This session's pin waits, and Claude Code's own style applies. ${NO_ANSWER}`);
  // Until a prompt comes the user may choose again, but after a compaction the turn can go on without one.
  if (last.orders && (event !== "start" || detail === "compact")) await giveNote($, last.orders, detail === "compact");
}

function isBuilt($: Host): Promise<boolean> {
  return $.fs.exists(`${$.plugin.root}/dist/run`);
}

async function drawSegment($: Host): Promise<void> {
  awaitsBuild = !(await isBuilt($));
  const { session, transcript, dir, cwd, version, reported } = await describeSession($);
  const payload = {
    session_id: session,
    transcript_path: transcript,
    cwd,
    workspace: { project_dir: dir },
    version,
    output_style: { name: reported },
    cost: { total_cost_usd: (await $.session.usage()).cost?.usd },
    context_window: (await hasReplied($)) ? {} : { total_output_tokens: 0 },
  };
  segment = (await run($, ["statusline", "--plugin"], payload)) ?? segment;
  $.ui.invalidate("ui.render");
}

function redraw($: Host): void {
  if (segment || awaitsBuild) void inTurn(() => drawSegment($));
}

const hasReplied = async ($: Host): Promise<boolean> =>
  (await $.session.messages()).some(({ role }) => role === "assistant");

async function command($: Host, name: "style" | "output-style", args: string): Promise<ModAnswer> {
  const answer = await inTurn(() => ask($, name, args));
  $.ui.invalidate("ui.render");
  // What has been sent stays as it is, for the prompt cache. Before the first request nothing has.
  if (!(await hasReplied($))) $.ui.invalidate("prompt.attachment");
  redraw($);
  return answer;
}

/** Claude Code does not run a statusline again after a command, so until the next prompt we add the new name. */
function withUpcoming(lines: string): string {
  const { upcoming } = last;
  const isShown = [`-> ${upcoming}`, `${upcoming} (pinned)`, `${upcoming}^`].some((form) => lines.includes(form));
  return lines && upcoming && !isShown ? `${lines} -> ${upcoming} (next prompt)` : lines;
}

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    const exportsEvents = Boolean(await $.env.get("CLAUDE_CODE_ENABLE_TELEMETRY"));
    const isWholePlugin = !isOnWindows($) && (await $.fs.exists(`${$.plugin.root}/${PLUGIN_LAUNCHER}`));
    // The first use builds our program, which may take longer than a question is given.
    if (isWholePlugin && !(await isBuilt($))) await run($, ["mod-wanted"], {}, true);
    // Our program can tell beforehand that a single prompt will have no work for us.
    const isWanted =
      event.isInteractive || exportsEvents || isOnWindows($) || (await run($, ["mod-wanted"], {})) !== "";

    // Only a hook that is registered here hears the start that came before the mod was loaded.
    on("classic.SessionStart", async ($, start, next) => {
      hearsHooks = true;
      if (!isWanted || start.agent_id) return next(start);
      await inTurn(() => refresh($, "start", start.source));
      redraw($);
      return next(start);
    });

    // A hook costs each of its events a little, and cannot be added or removed later.
    if (exportsEvents) {
      on("telemetry.log", { to: "collector", event: "api_request" }, (_, event, next) => {
        const style = last.orders?.style;
        return next(style ? { ...event, attributes: { ...event.attributes, "plugin_attr.style": style } } : event);
      });
    }
    if (isWanted) {
      on("prompt.submit", async ($, event, next) => {
        await inTurn(() => refresh($, "prompt"));
        const line = last.orders?.addsLine && last.orders.line;
        return next(line ? { ...event, context: [...(event.context ?? []), line] } : event);
      });
      // The settings can switch the style in the middle of a turn.
      on("prompt.attachment", { type: "output_style_instructions" }, async ($, event, next) => {
        await inTurn(() => refresh($, "instructions"));
        return last.orders?.overrides ? { text: null } : next(event);
      });
      on("prompt.attachment", { type: "output_style" }, async (_, event, next) => {
        await queue;
        if (last.orders?.line) return next({ ...event, text: last.orders.line });
        return last.orders?.overrides ? { text: null } : next(event);
      });
    }
    if (event.isInteractive && isWholePlugin) void inTurn(() => drawSegment($));
    return next(event);
  });

  // A mod that is enabled in the middle of a session hears no start.
  on("classic.UserPromptSubmit", (_, event, next) => {
    hearsHooks = true;
    return next(event);
  });

  on("command.run", { command: "onstyle:style" }, async ($, { args }) => {
    const { text, failed } = await command($, "style", args);
    return { text, isTextDisplayOnly: true, exitCode: failed ? 1 : 0 };
  });

  on("command.run", { command: "output-style" }, async ($, event, next) => {
    const result = await next(event);
    const { text } = event.args.trim() ? await command($, "output-style", event.args) : {};
    if (text) $.ui.log(text);
    return result;
  });

  on("prompt.attachment", { type: "hook_additional_context" }, async (_, event, next) => {
    await queue;
    const superseded = last.orders?.superseded;
    if (!superseded || !event.text.includes(superseded)) return next(event);
    const text = event.text.replace(superseded, "").trim();
    return /^[^\n]*context:$/.test(text) || !text ? { text: null } : next({ ...event, text });
  });

  on("turn.complete", ($, event, next) => {
    if ((segment || awaitsBuild) && event.agentId === undefined) $.clock.after(TRANSCRIPT_LAG_MS, () => redraw($));
    return next(event);
  });

  on("ui.render", { component: "StatusLine" }, (_, event, next) => {
    const text = withUpcoming([event.props.text, segment].filter(Boolean).join("\n"));
    return next(text ? { ...event, props: { ...event.props, text } } : event);
  });
}
