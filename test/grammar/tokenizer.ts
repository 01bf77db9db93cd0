// Tokenizes with the engine that VS Code uses, and the injections that package.json contributes.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry } from "vscode-textmate";
import type { Token } from "./markup";

const require = createRequire(import.meta.url);

const injections: { path: string; scopeName: string; injectTo: string[] }[] =
  require("../../package.json").contributes.grammars;

const grammars = [
  require("tm-grammars/grammars/yaml.json"),
  require("tm-grammars/grammars/hcl.json"),
  require("tm-grammars/grammars/terraform.json"),
  require("./fixtures/helm-host.tmLanguage.json"),
  ...injections.map(({ path }) => require(`../../${path}`)),
];

const onigLib = loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
  createOnigScanner,
  createOnigString,
}));

/** As in VS Code, an injection into source.hcl also reaches source.hcl.terraform. */
function injectionsInto(host: string) {
  return injections
    .filter(({ injectTo }) => injectTo.some((scope) => `${host}.`.startsWith(`${scope}.`)))
    .map(({ scopeName }) => scopeName);
}

/** The tokens of each line. */
export async function tokenize(text: string, host: string, { injected = true } = {}): Promise<Token[][]> {
  const registry = new Registry({
    onigLib,
    loadGrammar: async (scope) => grammars.find(({ scopeName }) => scopeName === scope),
    getInjections: (scope) => (injected ? injectionsInto(scope) : []),
  });
  const grammar = await registry.loadGrammar(host);
  if (!grammar) throw new Error(`No grammar has the scope ${host}.`);
  let state = INITIAL;
  return text.split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({ text: line.slice(startIndex, endIndex), scopes }));
  });
}
