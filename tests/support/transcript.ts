import { randomUUID } from "node:crypto";

export interface ReplyOptions {
  id?: string;
  text?: string;
  model?: string;
  thinking?: number;
  stop?: string | null;
  block?: object;
}

/** Builds a transcript in the line shapes and key order of Claude Code 2.1.358. */
export class Transcript {
  lines: string[] = [];
  leaf: string | null = null;
  clock = Date.UTC(2026, 9, 1, 12);
  version = "2.1.358";
  sidechain = false;
  /** Replace it for ids that a seed repeats. */
  newId: () => string = randomUUID;

  constructor(
    public id = "s1",
    public cwd = "/home/dev/proj",
  ) {}

  raw(line: object): this {
    this.lines.push(JSON.stringify(line));
    return this;
  }

  add(head: object, tail: object = {}): this {
    const { leaf: parentUuid, sidechain: isSidechain, cwd, id: sessionId, version } = this;
    this.leaf = this.newId();
    this.clock += 1000;
    const timestamp = new Date(this.clock).toISOString();
    return this.raw({
      parentUuid,
      isSidechain,
      ...head,
      uuid: this.leaf,
      timestamp,
      ...tail,
      userType: "external",
      entrypoint: "cli",
      cwd,
      sessionId,
      version,
      gitBranch: "main",
    });
  }

  prompt(content = "a prompt"): this {
    return this.add({ promptId: this.newId(), type: "user", message: { role: "user", content } });
  }

  attach(attachment: object): this {
    return this.add({ attachment, type: "attachment" });
  }

  style(name: string | null): this {
    return this.attach({ type: "output_style_instructions", style: name && { name, prompt: "rules" } });
  }

  reply(
    tokens: number,
    {
      id,
      text = "a reply",
      model = "claude-opus-4-5-20251101",
      thinking = 0,
      stop = "end_turn",
      block,
    }: ReplyOptions = {},
  ): this {
    const messageId = id ?? `msg_${this.newId().replaceAll("-", "")}`;
    const usage = {
      input_tokens: 10,
      cache_creation_input_tokens: 200,
      cache_read_input_tokens: 3000,
      output_tokens: tokens,
      output_tokens_details: { thinking_tokens: thinking },
      server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
      service_tier: "standard",
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 200 },
      inference_geo: "",
      iterations: [],
      speed: "standard",
    };
    const message = {
      model,
      id: messageId,
      type: "message",
      role: "assistant",
      content: [block ?? { type: "text", text }],
      stop_reason: stop,
      stop_sequence: null,
      stop_details: null,
      usage,
    };
    return this.add(
      { message, apiBlockIndex: 0, requestId: `req${messageId.slice(3)}`, requestedModel: model, type: "assistant" },
      { effort: "medium", madeBy: "model" },
    );
  }

  toolResult(content: string, toolUseResult: object = { stdout: content, stderr: "" }): this {
    const message = {
      role: "user",
      content: [{ tool_use_id: "toolu_1", type: "tool_result", content, is_error: false }],
    };
    return this.add(
      { promptId: this.newId(), type: "user", message },
      { toolUseResult, sourceToolAssistantUUID: this.leaf },
    );
  }

  /** A tool call and its result. `error` is the text of one that was refused or failed. */
  call(name: string, input: object, { result = {}, error }: { result?: object; error?: string } = {}): this {
    const id = `toolu_${this.lines.length}`;
    this.reply(1, { stop: "tool_use", block: { type: "tool_use", id, name, input } });
    const content = [{ type: "tool_result", content: error ?? "", is_error: error !== undefined, tool_use_id: id }];
    return this.add({ type: "user", message: { role: "user", content } }, { toolUseResult: error ?? result });
  }

  /** Older versions wrote these while a tool, a hook or a subagent ran. */
  progress(data: object): this {
    return this.add({ type: "progress", data, toolUseID: "toolu_2", parentToolUseID: "toolu_1" });
  }

  /** One prompt and one reply for each count. `style` is announced with the first. */
  turns(style: string | null | undefined, ...tokens: number[]): this {
    tokens.forEach((count, index) => {
      this.prompt();
      if (index === 0 && style !== undefined) this.style(style);
      this.reply(count);
    });
    return this;
  }

  /** As `--fork-session` does it: the same lines under another session id. */
  fork(id: string): Transcript {
    const lines = this.lines.map((line) => line.replaceAll(`"sessionId":"${this.id}"`, `"sessionId":"${id}"`));
    return Object.assign(new Transcript(), this, { id, lines });
  }

  get text(): string {
    return this.lines.map((line) => `${line}\n`).join("");
  }

  /** Its place in a box. */
  get path(): string {
    return `home/.claude/projects/${this.cwd.replace(/[^A-Za-z0-9]/g, "-")}/${this.id}.jsonl`;
  }
}

export const filesOf = (...transcripts: Transcript[]): Record<string, string> =>
  Object.fromEntries(transcripts.map(({ path, text }) => [path, text]));
