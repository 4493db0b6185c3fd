import { basename, relative, resolve } from "node:path";
import { type Containment, contain, type Grantor, mayHoldSecret } from "../../core/comparison/containment.ts";
import type { Experiment } from "../../core/comparison/experiment.ts";
import { allDisabledBy, type Layer, winningLayer } from "../../core/host/layers.ts";
import { isOurCommand } from "../../core/host/registration.ts";
import { has } from "../../core/host/versions.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { withHome } from "../../core/text/path.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { physicalPath } from "../disk/read.ts";
import { asFolderName, projectsDir } from "../history/transcript-files.ts";
import { launchIn } from "../host/launch.ts";
import { ancestry, repositoryOf } from "../host/repository.ts";
import { readLayers } from "../host/settings.ts";
import { hasBuiltInSandbox } from "../platform.ts";
import { requireClaude, shellFor } from "../programs/run.ts";
import { enabledPlugins, readHostRecord } from "../styles/plugins.ts";
import type { Copy } from "./snapshot.ts";

/** What a session in the user's folder has, and one in a copy at another path would lack. */
export interface SetUp {
  layers: Layer[];
  isTrusted: boolean;
  /** The project's choice of model and its way to log in. */
  access: JsonRecord;
  /** Servers added for this folder alone, and the names of those switched off in it. */
  mcpServers: JsonRecord;
  disabledServers: string[];
  /** Plugins in the project's `skills` folder, which Claude Code passes over in a copy that no one has trusted. */
  folderPlugins: { name: string; path: string }[];
  /** The names of all the plugins and hooks that start in a run. */
  plugins: string[];
  hooks: string[];
  /** The model and effort of a run that names neither. */
  configuredModel: string;
  isSubscriber: boolean;
  memory: string;
  noSandbox?: string;
  hasBubblewrap: boolean;
}

const MODEL_KEYS = ["model", "effortLevel"];
const LOGIN_COMMANDS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];

const isProjects = ({ scope }: Layer): boolean => scope === "project" || scope === "local";

/** Runs the words after it with no network, no other process in sight and nowhere to write. */
export const BUBBLEWRAP =
  "bwrap --ro-bind / / --dev /dev --unshare-user --unshare-net --unshare-pid --proc /proc --cap-drop ALL".split(" ");

/** Tries what Claude Code's sandbox needs, as it only fails once a command is run. */
async function whyNoSandbox(context: Context, version: string | undefined): Promise<string | undefined> {
  if (hasBuiltInSandbox()) return undefined;
  // Each command enters one more user namespace, which for root fails on older versions.
  const inner = process.getuid?.() === 0 && has(version, "sandboxAsRoot") ? ["true"] : ["unshare", "-Ur", "true"];
  const $ = await shellFor(context, { timeoutMs: 10_000 });
  const { exitCode } = await $`command -v bwrap && command -v socat || exit 127
    ${BUBBLEWRAP} ${inner} || exit 1`;
  if (exitCode === 0) return undefined;
  return exitCode === 127
    ? "install bubblewrap and socat to get one"
    : "bubblewrap cannot make its namespaces here; allow unprivileged user namespaces to get one";
}

/** A folder that the user has not trusted gives its model, and no command or variable. */
function accessIn(layers: Layer[], dir: string, isTrusted: boolean): JsonRecord {
  const own = layers.filter(isProjects);
  const setting = (key: string): unknown => winningLayer(own, key)?.values[key];
  const model = Object.fromEntries(MODEL_KEYS.map((key) => [key, setting(key)]));
  if (!isTrusted) return model;
  const commands = LOGIN_COMMANDS.filter(setting).map((key) => [key, `cd ${shellWord(dir)} && ${setting(key)}`]);
  const env = Object.assign({}, ...own.map(({ values }) => asRecord(values.env)));
  return { ...model, ...Object.fromEntries(commands), env };
}

/** By its script or program alone, as its arguments may hold a secret. */
function hookName({ type, command }: JsonRecord): string {
  const words = (asString(command) ?? "").split(/[\s"';]+/).filter((word) => /^[\w$~./{}-]+$/.test(word));
  const name = basename(words.find((word) => /\.(sh|py|rb|[cm]?[jt]s)$/.test(word)) ?? words[0] ?? "");
  return name && !mayHoldSecret(name) ? name : String(type);
}

function hooksIn(layers: Layer[]): string[] {
  const events = allDisabledBy(layers) ? [] : layers.flatMap(({ values }) => Object.entries(asRecord(values.hooks)));
  const names = events.flatMap(([event, groups]) =>
    asArray(groups)
      .flatMap((group) => asArray(asRecord(group).hooks).map(asRecord))
      .filter(({ command }) => !isOurCommand(command))
      .map((hook) => `${event} (${hookName(hook)})`),
  );
  return [...new Set(names)];
}

function configuredModelOf(layers: Layer[], env: JsonRecord): string {
  const variables = Object.keys(env).filter((name) =>
    /^ANTHROPIC_(DEFAULT_\w+_)?MODEL$|^CLAUDE_CODE_EFFORT_LEVEL$/.test(name),
  );
  const settings = MODEL_KEYS.map((key) => winningLayer(layers, key)?.values[key]);
  return [...variables.sort().map((name) => env[name]), ...settings].filter(Boolean).join(", ") || "the default";
}

/** Only Claude Code knows whether an account is a subscription, and whether a key outranks it. */
async function isSubscriber(context: Context, env: JsonRecord): Promise<boolean> {
  const hasAccount = env.CLAUDE_CODE_OAUTH_TOKEN || readHostRecord(context).oauthAccount;
  if (!hasAccount || env.ANTHROPIC_API_KEY || env.ANTHROPIC_AUTH_TOKEN) return false;
  const $ = await shellFor(context, { timeoutMs: 10_000 });
  const { authMethod, apiKeySource } = asRecord(parseJson((await $`${requireClaude(context)} auth status`).stdout));
  return !apiKeySource && (authMethod === "claude.ai" || authMethod === "oauth_token");
}

/** The bundled project takes nothing from the user's in `dir` but its way to the model. */
export async function readSetUp(context: Context, experiment: Experiment, dir: string): Promise<SetUp> {
  const [isCopied, version] = [experiment.dir !== null, experiment.claudeVersion];
  const launch = launchIn(context, dir, [], version);
  const layers = readLayers(context, launch);
  const projects = asRecord(readHostRecord(context).projects);
  const root = repositoryOf(dir)?.mainRoot ?? dir;
  const isTrusted = [root, ...ancestry(dir)].some((folder) => asRecord(projects[folder]).hasTrustDialogAccepted);
  const project = isCopied ? asRecord(projects[root] ?? projects[dir]) : {};
  const seen = layers.filter((layer) => isCopied || !isProjects(layer));
  const enabled = await enabledPlugins(context, launch, seen);
  // Our own does nothing in a run.
  const plugins = enabled
    .filter(({ name }) => name !== "onstyle")
    .map(({ name, root }) => ({ name, path: relative(dir, root) }));
  const inFolder = plugins.filter(({ path }) => path.startsWith(".claude/skills/") && dir !== context.home);
  const access = accessIn(layers, dir, isTrusted);
  const env = Object.assign({}, context.env, ...seen.map(({ values }) => asRecord(values.env)), access.env);
  const noSandbox = await whyNoSandbox(context, version);
  const chosenMemory = asString(winningLayer(seen, "autoMemoryDirectory")?.values.autoMemoryDirectory);
  const usualMemory = `${projectsDir(context)}/${isCopied ? asFolderName(root) : "none"}/memory`;
  return {
    layers: seen,
    isTrusted,
    access,
    mcpServers: asRecord(project.mcpServers),
    disabledServers: [project.disabledMcpServers, project.disabledMcpjsonServers].flatMap(asArray).map(String),
    folderPlugins: isCopied ? inFolder : [],
    plugins: plugins.filter((plugin) => isCopied || !inFolder.includes(plugin)).map(({ name }) => name),
    hooks: hooksIn(seen),
    configuredModel: configuredModelOf(layers, env),
    isSubscriber: !access.apiKeyHelper && (await isSubscriber(context, env)),
    memory: chosenMemory ? resolve(dir, withHome(context, chosenMemory)) : usualMemory,
    noSandbox,
    hasBubblewrap: !noSandbox && !hasBuiltInSandbox(),
  };
}

export function containmentFor(context: Context, setUp: SetUp, allow: string[], copy: Copy): Containment {
  const { dir } = copy;
  const grantorOf = ({ scope, values }: Layer, isTrusted: boolean): Grantor => ({
    values,
    base: scope === "user" ? context.configDir : dir,
    isTrusted,
  });
  // A switched-off server's tools are denied by name, which also takes them off the list.
  const deny = setUp.disabledServers.map((name) => `mcp__${name.replace(/[^\w-]/g, "_")}`);
  const grantors = [
    // An old commit brings its own settings, which may open other folders than today's do.
    ...readLayers(context, launchIn(context, dir))
      .filter(isProjects)
      .map((layer) => grantorOf(layer, false)),
    ...setUp.layers.map((layer) => grantorOf(layer, layer.scope !== "project" || setUp.isTrusted)),
    { values: { permissions: { deny } }, base: dir, isTrusted: true },
  ];
  const locate = (path: string): string => physicalPath(resolve(dir, withHome(context, path)));
  return contain({ grantors, allow, noSandbox: setUp.noSandbox, ...copy, locate });
}
