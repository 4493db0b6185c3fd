import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../src/core/stats/random.ts";

/** How the mock answers a prompt. `scripted` writes it into the prompt's text. */
export interface Script {
  tokens?: number;
  text?: string;
  /** One call for each request, and then the text. */
  calls?: { name: string; input: object }[];
  /** Text that comes before each call, in a streamed response. */
  narration?: string;
  /** The share of `tokens` to report when the request holds `marker`: a planted effect. */
  cut?: { marker: string; share: number };
  /** The spread of a log-normal factor on `tokens`. */
  noise?: number;
  delayMs?: number;
  /** For a fallback only: gives the script from the request's whole text, its prompt and its model. */
  steer?(text: string, prompt: string, model: string): Script;
  /** An HTTP error for the first `times` requests. */
  fail?: { status: number; times: number };
}

type Block = { type: string; text?: string; id?: string; name?: string; input?: object };
type Message = { role: string; content: string | Block[] };

export interface Exchange {
  /** The system prompt and the messages, as one text with real line breaks. */
  text: string;
  outputTokens: number;
  /** A request of the conversation, not one for a title. */
  hasTools: boolean;
  script: Script;
  model: string;
  effort?: string;
}

export const scripted = (script: Script, words = "go"): string =>
  `${words} script:${Buffer.from(JSON.stringify(script)).toString("hex")}`;

const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

const isPrompt = ({ role, content }: Message): boolean =>
  role === "user" && (typeof content === "string" || !content.some(({ type }) => type === "tool_result"));

function eventsOf(block: Block, index: number) {
  const delta = block.input
    ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
    : { type: "text_delta", text: block.text };
  return [
    {
      type: "content_block_start",
      index,
      content_block: block.input ? { ...block, input: {} } : { ...block, text: "" },
    },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

function send(response: ServerResponse, message: { usage: object; stop_reason: string }, blocks: Block[]): void {
  const events = [
    {
      type: "message_start",
      message: { ...message, content: [], stop_reason: null, usage: { ...message.usage, output_tokens: 1 } },
    },
    ...blocks.flatMap(eventsOf),
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: message.usage },
    { type: "message_stop" },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** A stand-in for the Messages API on a loopback port. */
export async function startMockApi(fallback: Script = {}) {
  const exchanges: Exchange[] = [];
  const failures = new Map<string, number>();
  const random = seededRandom(7);
  let received = 0;

  const server = createServer(async (request, response) => {
    const reply = (status: number, body: object): void =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (!/^\/v1\/messages(\?|$)/.test(request.url ?? "")) return reply(404, {});
    const body = (await json(request).catch(() => undefined)) as
      | {
          model: string;
          system: unknown;
          messages: Message[];
          tools?: unknown[];
          stream?: boolean;
          output_config?: { effort?: string };
        }
      | undefined;
    if (!body) return;
    const serial = ++received;
    const promptAt = body.messages.findLastIndex(isPrompt);
    const hasTools = Boolean(body.tools?.length);
    const encoded =
      [
        ...stringsIn(body.messages[promptAt])
          .join(" ")
          .matchAll(/script:([0-9a-f]+)/g),
      ].at(-1)?.[1] ?? "";
    const text = stringsIn([body.system, body.messages]).join("\n");
    const content = body.messages[promptAt]?.content;
    const prompt = typeof content === "string" ? content : (content?.findLast((block) => block.text)?.text ?? "");
    const script: Script = !hasTools
      ? {}
      : encoded
        ? JSON.parse(Buffer.from(encoded, "hex").toString())
        : (fallback.steer?.(text, prompt, body.model) ?? fallback);
    if (script.fail && (failures.get(encoded) ?? 0) < script.fail.times) {
      failures.set(encoded, (failures.get(encoded) ?? 0) + 1);
      return reply(script.fail.status, { type: "error", error: { type: "api_error", message: "scripted failure" } });
    }
    await sleep(script.delayMs ?? 0, undefined, { ref: false });

    const factor =
      Math.exp((script.noise ?? 0) * Math.sqrt(12) * (random() - 0.5)) *
      (script.cut && text.includes(script.cut.marker) ? script.cut.share : 1);
    const outputTokens = Math.round((script.tokens ?? 10) * factor);
    const call = script.calls?.[body.messages.slice(promptAt).filter(({ role }) => role === "assistant").length];
    const block: Block = call
      ? { type: "tool_use", id: `toolu_${serial}`, ...call }
      : { type: "text", text: script.text ?? `mock reply ${serial}` };
    const usage = {
      input_tokens: Math.round(text.length / 4),
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: outputTokens,
    };
    const message = {
      id: `msg_${port}_${serial}`,
      type: "message",
      role: "assistant",
      model: body.model,
      usage,
      stop_reason: call ? "tool_use" : "end_turn",
    };
    exchanges.push({ text, outputTokens, hasTools, script, model: body.model, effort: body.output_config?.effort });
    if (body.stream)
      send(response, message, call && script.narration ? [{ type: "text", text: script.narration }, block] : [block]);
    else reply(200, { ...message, content: [block] });
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    exchanges,
    received: (): number => received,
    /** The text of the conversation's latest request. */
    last: (): string => exchanges.findLast(({ hasTools }) => hasTools)?.text ?? "",
  };
}
