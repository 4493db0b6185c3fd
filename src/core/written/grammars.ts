import Prism from "prismjs/components/prism-core.js";
// These four add to one another, so they always load, and in this order.
import "prismjs/components/prism-markup.js";
import "prismjs/components/prism-css.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-javascript.js";

export { Prism };

/** Loading them all would take a quarter of a hook's time. */
const LOADERS: Record<string, () => Promise<unknown>> = {
  jsx: () => import("prismjs/components/prism-jsx.js"),
  typescript: () => import("prismjs/components/prism-typescript.js"),
  tsx: () => import("prismjs/components/prism-tsx.js"),
  go: () => import("prismjs/components/prism-go.js"),
  rust: () => import("prismjs/components/prism-rust.js"),
  java: () => import("prismjs/components/prism-java.js"),
  kotlin: () => import("prismjs/components/prism-kotlin.js"),
  scala: () => import("prismjs/components/prism-scala.js"),
  swift: () => import("prismjs/components/prism-swift.js"),
  c: () => import("prismjs/components/prism-c.js"),
  cpp: () => import("prismjs/components/prism-cpp.js"),
  csharp: () => import("prismjs/components/prism-csharp.js"),
  objectivec: () => import("prismjs/components/prism-objectivec.js"),
  dart: () => import("prismjs/components/prism-dart.js"),
  scss: () => import("prismjs/components/prism-scss.js"),
  "markup-templating": () => import("prismjs/components/prism-markup-templating.js"),
  php: () => import("prismjs/components/prism-php.js"),
  hcl: () => import("prismjs/components/prism-hcl.js"),
  bash: () => import("prismjs/components/prism-bash.js"),
  yaml: () => import("prismjs/components/prism-yaml.js"),
  toml: () => import("prismjs/components/prism-toml.js"),
  r: () => import("prismjs/components/prism-r.js"),
  docker: () => import("prismjs/components/prism-docker.js"),
  makefile: () => import("prismjs/components/prism-makefile.js"),
  python: () => import("prismjs/components/prism-python.js"),
  elixir: () => import("prismjs/components/prism-elixir.js"),
  ruby: () => import("prismjs/components/prism-ruby.js"),
  powershell: () => import("prismjs/components/prism-powershell.js"),
  sql: () => import("prismjs/components/prism-sql.js"),
  lua: () => import("prismjs/components/prism-lua.js"),
};

const BUILT_ON: Record<string, string[]> = {
  tsx: ["jsx", "typescript"],
  scala: ["java"],
  cpp: ["c"],
  objectivec: ["c"],
  php: ["markup-templating"],
};

export async function loadGrammar(name: string): Promise<void> {
  for (const part of [...(BUILT_ON[name] ?? []), name]) if (!(part in Prism.languages)) await LOADERS[part]?.();
}
