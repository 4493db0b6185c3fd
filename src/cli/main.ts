#!/usr/bin/env node
import { fstatSync } from "node:fs";
import { restoreEnvironment } from "../claude/environment.ts";
import { explainError } from "./errors.ts";

restoreEnvironment();
const words = process.argv.slice(2).join(" ");

// These two run all day, so their plain forms skip the option parser.
if (words === "statusline" && !fstatSync(0).isCharacterDevice()) void import("../../statusline/statusline.ts");
else if (/^tmux status %\d+$/.test(words)) void import("../../statusline/tmux-status.ts");
else import("./program.ts").then(({ program }) => program.parseAsync()).catch(explainError);
