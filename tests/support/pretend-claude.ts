import { randomUUID } from "node:crypto";
import { vi } from "vitest";
import { HOOKS } from "../../src/core/host/registration.ts";
import { runHook } from "../../src/features/hooks/hook.ts";
import { answerMod } from "../../src/features/mod/answer.ts";
import { contextOf } from "../../src/system/context.ts";
import { type Box, DIST } from "./box.ts";
import type { Move } from "./style-moves.ts";
import { filesOf, Transcript } from "./transcript.ts";

/** One conversation, with what the mod has put into it. */
interface Conversation {
  transcript: Transcript;
  notes: object[];
  state?: string;
  /** The style whose instructions Claude Code last sent. */
  announced: string;
}

/**
 * Calls the real mod and hooks in the order that Claude Code 2.1.358 does, and writes its transcripts, all in this
 * process, so that thousands of moves take seconds. The test against the real one keeps it honest.
 */
export class PretendClaude {
  readonly context;
  readonly conversations: Conversation[] = [];
  current: Conversation;
  cwd: string;
  setting = "Alpha";
  /** Our program times out. */
  isSlow = false;
  private turn = "";
  private handlers = [];

  constructor(
    private readonly box: Box,
    pid: number,
  ) {
    const env = { ...box.env, CLAUDE_PID: String(pid), CLAUDE_PROJECT_DIR: box.proj, TMUX: "/s,1,0", TMUX_PANE: "%1" };
    this.context = contextOf(env, box.proj, DIST);
    this.cwd = box.proj;
    this.current = this.begin();
  }

  private begin(parent?: Conversation): Conversation {
    const transcript = parent?.transcript.fork(randomUUID()) ?? new Transcript(randomUUID(), this.box.proj);
    transcript.lines = transcript.lines.map((line) => line.replace("{", '{"forkedFrom":{},'));
    this.conversations.push({ announced: "default", ...parent, notes: [...(parent?.notes ?? [])], transcript });
    return this.conversations.at(-1);
  }

  get payload() {
    const { id, path } = this.current.transcript;
    return { session_id: id, transcript_path: this.box.path(path), cwd: this.cwd, prompt_id: this.turn };
  }

  private readonly api = {
    plugin: { root: "/" },
    env: { get: async () => undefined },
    fs: { exists: async () => false },
    ui: { log() {}, invalidate() {} },
    settings: { read: async ({ source }) => (source ? undefined : this.setting) },
    state: {
      get: async () => ({ value: this.current.state }),
      set: async (_, state) => Object.assign(this.current, { state }),
    },
    process: {
      run: async (_, { stdin }) => {
        if (this.isSlow) throw new Error("timed out");
        return { stdout: JSON.stringify(await answerMod(this.context, JSON.parse(stdin))) };
      },
    },
    session: {
      id: async () => this.payload.session_id,
      info: async () => ({ transcriptPath: this.payload.transcript_path }),
      root: async () => this.box.proj,
      cwd: async () => this.cwd,
      version: async () => ({ version: "2.1.358" }),
      messages: async (filter) => (filter ? this.current.notes : []),
      append: async ({ message }) => {
        this.current.notes.push(message);
        this.current.transcript.attach({ type: "plugin_note", content: [message.content[0].text] });
        return {};
      },
    },
  };

  /** Gives an event to the mod. `last` is what Claude Code itself does with it. */
  async emit(name: string, event: object, last = async (passed) => passed) {
    const hears = ({ on, matcher }) => on === name && Object.entries(matcher).every(([key, to]) => event[key] === to);
    const handler = this.handlers.find(hears);
    return handler ? handler.run(this.api, event, last) : last(event);
  }

  async hook(entry: string, more: object = {}) {
    this.box.write(filesOf(this.current.transcript));
    const hook = HOOKS.find((known) => known.entry === entry);
    const output = await runHook(this.context, hook, { text: "", values: { ...this.payload, ...more } });
    const { additionalContext, permissionDecisionReason } = JSON.parse(output ?? "{}").hookSpecificOutput ?? {};
    if (additionalContext)
      this.current.transcript.attach({ type: "hook_additional_context", content: [additionalContext] });
    return permissionDecisionReason;
  }

  private async loadMod(): Promise<void> {
    vi.resetModules();
    this.handlers = [];
    const { register } = await import("../../hooks/mod.ts");
    register((on, ...rest) => this.handlers.push({ on, run: rest.pop(), matcher: rest[0] ?? {} }));
    await this.emit("session.start", { isInteractive: true });
  }

  async launch(): Promise<this> {
    await this.hook("session-start", { source: "startup" });
    await this.loadMod();
    await this.emit("classic.SessionStart", { source: "startup" });
    return this;
  }

  private async open(source: string, conversation: Conversation): Promise<void> {
    if (conversation !== this.current)
      await this.hook("session-end", { reason: source === "clear" ? source : "resume" });
    this.current = conversation;
    await this.emit("classic.SessionStart", { source }, () => this.hook("session-start", { source }));
  }

  private async prompt(): Promise<void> {
    const { current, setting } = this;
    this.turn = randomUUID();
    current.transcript.add({ promptId: this.turn, type: "user", message: { role: "user", content: "next" } });
    await this.emit("prompt.submit", {});
    await this.emit("classic.UserPromptSubmit", {}, () => this.hook("user-prompt-submit", { prompt: "next" }));
    if (current.announced !== setting) {
      await this.emit("prompt.attachment", { type: "output_style_instructions", text: "" });
      current.transcript.style(setting === "default" ? null : setting);
      current.announced = setting;
    }
    if (setting !== "default") current.transcript.attach({ type: "output_style", style: setting });
    current.transcript.reply(5);
    await this.hook("stop", { last_assistant_message: "a reply" });
  }

  async make({ kind, word, session }: Partial<Move>): Promise<void> {
    if (kind === "prompt") await this.prompt();
    if (kind === "style") await this.emit("command.run", { command: "onstyle:style", args: word });
    if (kind === "output-style") {
      await this.emit("command.run", { command: "output-style", args: word }, async () => {
        this.setting = word;
        this.box.write({ "proj/.claude/settings.local.json": { outputStyle: word } });
      });
    }
    if (kind === "clear") await this.open("clear", this.begin());
    if (kind === "fork") await this.open("fork", this.begin(this.current));
    if (kind === "resume") await this.open("resume", this.conversations[session]);
    if (kind === "compact") {
      this.current.transcript.add({ type: "system", subtype: "compact_boundary" });
      this.current.announced = "default";
      await this.open("compact", this.current);
    }
    if (kind === "reload") await this.loadMod();
    if (kind === "cd") this.cwd = this.cwd === this.box.proj ? `${this.box.proj}/sub` : this.box.proj;
    this.box.write(filesOf(this.current.transcript));
  }
}
