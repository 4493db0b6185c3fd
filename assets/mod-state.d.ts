// What the mod keeps with a conversation: the id of the session that has its pin. Claude Code wants it declared.
export type OnstyleSession = string;

declare module "claude-code" {
  interface PluginState {
    onstyle: { pinnedSession: OnstyleSession };
  }
}
