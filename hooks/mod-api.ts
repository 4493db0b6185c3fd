// The part of Claude Code's mod API that hooks/mod.ts uses.

type Slot = { plugin: string; key: string };

export interface Host {
  plugin: { root: string };
  clock: { after(ms: number, work: () => unknown): unknown };
  env: { get(name: string): Promise<string | undefined> };
  fs: { exists(path: string): Promise<boolean> };
  process: {
    run(argv: string[], options: { stdin: string; env: object; timeoutMs: number }): Promise<{ stdout: string }>;
  };
  session: {
    id(): Promise<string>;
    usage(): Promise<{ cost?: { usd: number } }>;
    cwd(): Promise<string>;
    root(): Promise<string>;
    info(): Promise<{ transcriptPath: string }>;
    version(): Promise<{ version: string }>;
    messages(): Promise<{ role: string }[]>;
    messages<Data>(filter: { name: string }): Promise<{ data?: Data }[]>;
    append(row: { message: object }): Promise<{ deny?: string }>;
  };
  settings: { read(query: { key: "outputStyle"; source?: "policy" }): Promise<string | undefined> };
  state: {
    get(slot: Slot): Promise<{ value?: string }>;
    set(slot: Slot, value: string, options: { lasts: "transcript" }): Promise<unknown>;
  };
  ui: { log(text: string): void; invalidate(event: "ui.render" | "prompt.attachment"): void };
}

interface Events {
  "session.start": { isInteractive: boolean };
  "classic.SessionStart": { source: string; agent_id?: string };
  "classic.UserPromptSubmit": object;
  "prompt.submit": { context?: string[] };
  "prompt.attachment": { text: string; agentId?: string };
  "command.run": { args: string };
  "telemetry.log": { attributes: object };
  "turn.complete": { agentId?: string };
  "ui.render": { props: { text: string | null } };
}

type Hook<Event> = ($: Host, event: Event, next: (event: Event) => Promise<unknown>) => unknown;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>): void;
  <Name extends keyof Events>(name: Name, matcher: object, hook: Hook<Events[Name]>): void;
}
