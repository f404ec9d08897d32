/** Code block languages by their Markdown fence names, indexed by the API's language code minus 1. */
const LANGUAGES =
  `text abap ada apache apex asm bash csharp cpp c cobol css coffeescript d dart delphi django dockerfile
  erlang fortran foxpro go groovy html htmlbars http haskell json java javascript julia kotlin latex lisp logo lua matlab
  makefile markdown nginx objectivec openedge php perl postscript powershell prolog protobuf python r rpg ruby rust sas
  scss sql scala scheme scratch shell swift thrift typescript vbscript vb xml yaml cmake diff gherkin graphql glsl
  properties solidity toml`.split(/\s+/);

const ALIASES = new Map(Object.entries({
  "c#": "csharp",
  "c++": "cpp",
  cjs: "javascript",
  console: "shell",
  cs: "csharp",
  docker: "dockerfile",
  golang: "go",
  js: "javascript",
  json5: "json",
  jsonc: "json",
  jsx: "javascript",
  kt: "kotlin",
  make: "makefile",
  md: "markdown",
  mjs: "javascript",
  mysql: "sql",
  objc: "objectivec",
  patch: "diff",
  plain: "text",
  plaintext: "text",
  proto: "protobuf",
  ps1: "powershell",
  py: "python",
  python3: "python",
  rb: "ruby",
  rs: "rust",
  sh: "shell",
  svg: "xml",
  tex: "latex",
  ts: "typescript",
  tsx: "typescript",
  txt: "text",
  yml: "yaml",
  zsh: "shell",
}));

export const PLAIN_TEXT = 1;

/** Returns the API's code for the language of a fence, or undefined if the language is unsupported. */
export function findLanguageCode(fenceLanguage: string): number | undefined {
  const name = /^[^:{,]*/.exec(fenceLanguage.toLowerCase())![0] || "text";
  return LANGUAGES.indexOf(ALIASES.get(name) ?? name) + 1 || undefined;
}

export const getLanguageName = (code = PLAIN_TEXT): string => code === PLAIN_TEXT ? "" : LANGUAGES[code - 1] ?? "";
