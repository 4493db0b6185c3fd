import { type Context, contextOf } from "../../src/system/context.ts";
import { DIST } from "./box.ts";

/** The context of the test process itself, whose HOME is a throwaway one. */
export const ownContext = (): Context => contextOf(process.env, process.cwd(), DIST);

/** A project at /p with no templates and none of Claude Code's own files. */
export const PLAIN_PROJECT = {
  isHostFile: () => false,
  pathInProject: (path) => path.replace(/^\/p\//, ""),
  templates: () => [],
};
