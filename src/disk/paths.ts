import { resolve } from "node:path";

export const homeDir = (): string => process.env.HOME || process.getBuiltinModule("node:os").homedir();

export const configDir = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || `${homeDir()}/.claude`);

export const managedDir = (): string =>
  process.env.ONSTYLE_MANAGED_DIR ||
  (process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code");

/** Everything onstyle stores lives here. */
export const ownDir = (): string => `${configDir()}/onstyle`;

export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, homeDir);

/** A path as people write it, for messages. */
export function shortPath(path: string): string {
  const home = homeDir();
  return home !== "/" && isInside(home, path) ? `~${path.slice(home.length)}` : path;
}
