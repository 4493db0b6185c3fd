import { lineEnd } from "../text/lines.ts";
import { fileName } from "../text/path.ts";
import { C, CSHARP, CSS, DART, GO, HCL, JAVA, KOTLIN, RUST, SCSS, SWIFT } from "./c-family.ts";
import type { Mode } from "./scanner.ts";
import { ELIXIR, LUA, MAKE, POWERSHELL, PYTHON, R, RUBY, SQL, TOML, WHOLE_LINES, YAML } from "./scripts.ts";
import { SHELL } from "./shell.ts";
import { JSX, MARKUP, PHP, TYPESCRIPT } from "./web.ts";

// Which language a file is in.

export interface Syntax {
  mode: Mode;
  /** Is found in any line on which a comment starts. */
  mark: RegExp;
}

const [SLASHED, HASHED, DASHED] = [/(?<!:)\/\/|\/\*/, /#/, /--|\/\*/];

/** Each language with its files' endings, their whole names, and the programs that a first line can name. */
const SYNTAXES: [mode: Mode, mark: RegExp, names: string][] = [
  [JSX, SLASHED, ".js .mjs .cjs .jsx .tsx node bun"],
  [TYPESCRIPT, SLASHED, ".ts .mts .cts .jsonc .json5 deno tsx"],
  [GO, SLASHED, ".go go.mod"],
  [RUST, SLASHED, ".rs"],
  [JAVA, SLASHED, ".java .groovy .gradle .proto .sol jenkinsfile"],
  [KOTLIN, SLASHED, ".kt .kts .scala .sc .sbt"],
  [SWIFT, SLASHED, ".swift"],
  [C, SLASHED, ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .zig .prisma"],
  [CSHARP, SLASHED, ".cs"],
  [DART, SLASHED, ".dart"],
  [CSS, SLASHED, ".css"],
  [SCSS, SLASHED, ".scss .less"],
  [PHP, /\/\/|\/\*|#/, ".php php"],
  [HCL, /\/\/|\/\*|#/, ".tf .tfvars .hcl"],
  [SHELL, HASHED, ".sh .bash .zsh .bats .bashrc .zshrc .profile .bash_profile .envrc pkgbuild sh bash zsh dash ksh"],
  [PYTHON, /#|"""|'''/, ".py .pyi .bzl .bazel .graphql build python"],
  [RUBY, HASHED, ".rb .rake .gemspec gemfile rakefile vagrantfile podfile brewfile fastfile ruby"],
  [ELIXIR, /#|doc "/, ".ex .exs"],
  [R, HASHED, ".r rscript"],
  [TOML, HASHED, ".toml pipfile"],
  [YAML, HASHED, ".yaml .yml"],
  [MAKE, HASHED, ".mk .cmake .fish .nu makefile gnumakefile justfile cmakelists.txt"],
  [
    WHOLE_LINES,
    HASHED,
    ".dockerfile .gitignore .dockerignore .gitattributes .env .editorconfig .conf .cfg .ini .properties .service dockerfile containerfile codeowners procfile",
  ],
  [POWERSHELL, HASHED, ".ps1 .psm1 .psd1 pwsh"],
  [SQL, DASHED, ".sql"],
  [LUA, DASHED, ".lua lua"],
  [MARKUP, /<!--|(?<!:)\/\/|\/\*/, ".html .htm .xml .vue .svelte .csproj"],
];

const BY_NAME = new Map(
  SYNTAXES.flatMap(([mode, mark, names]) => names.split(" ").map((name): [string, Syntax] => [name, { mode, mark }])),
);

/** By its name, its ending, the start of its name as in Dockerfile.dev, or the program that its first line names. */
export function syntaxOf(file: string, text: string): Syntax | undefined {
  const name = fileName(file).toLowerCase();
  const program = /^#!.*?\/(?:env +(?:-S +)?)?([a-z]+)[\d.]*(?: .*)?$/im.exec(text.slice(0, lineEnd(text, 0)))?.[1];
  const keys = [program, name, /\.\w+$/.exec(name)?.[0], /^(\w+file|\.env)(?=\.)/.exec(name)?.[0]];
  return keys.map((key) => BY_NAME.get(key?.toLowerCase() ?? "")).find(Boolean);
}
