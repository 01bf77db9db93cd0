// Typing in a repository's largest values.yaml and variables.tf, after Check Workspace.
import { readFileSync, statSync } from "node:fs";
import { basename, relative } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { TextDocument } from "vscode-languageserver-textdocument";
import { filesBelow } from "../real/support/charts";
import { median, millisecondsOf } from "./report";
import { Server, SERVER } from "./server";

const KEYSTROKES = 30;

/** Where the typing goes, and what is put there first. `|` marks the cursor. */
export interface Place {
  readonly name: string;
  readonly what: string;
  readonly at: RegExp;
  readonly text: string;
}

const PLACES: readonly Place[] = [
  {
    name: "values.yaml",
    what: "a toleration",
    at: /(?<=^ *tolerations: )\[\]/m,
    text: "[{key: a|, operator: Exists}]",
  },
  { name: "values.yaml", what: "an image's name", at: /(?<=^ *repository: )\w/m, text: "a|" },
  { name: "variables.tf", what: "a description", at: /(?<=^ *description *= ")\w/m, text: "a|" },
  { name: "variables.tf", what: "a default", at: /(?<=^ *default *= ")\w/m, text: "a|" },
  { name: "variables.tf", what: "a half-typed line", at: /(?<=^ *default *= )"/m, text: "[a| " },
];

export async function timeTyping(root: string) {
  const files = filesBelow(root);
  for (const place of PLACES) {
    const { name, at } = place;
    const [file] = files
      .filter((each) => basename(each) === name)
      .filter((each) => [at, /toleration|taint/].every((pattern) => pattern.test(readFileSync(each, "utf8"))))
      .sort((a, b) => statSync(b).size - statSync(a).size);
    if (file !== undefined) await timePlace(root, file, place);
  }
}

/** A median over `targetMs` makes the run fail. */
export async function timePlace(root: string, file: string, { what, at, text }: Place, targetMs = Infinity) {
  const written = readFileSync(file, "utf8");
  const document = TextDocument.create(file, "", 0, written.replace(at, text.replace("|", "")));
  const cursor = document.positionAt(written.search(at) + text.indexOf("|"));

  const server = new Server(SERVER, file);
  await Promise.all([server.diagnostics(), server.open(root, document.getText())]);
  await server.connection.sendRequest("taintlint/checkWorkspace", {});
  const latencies = [];
  for (let count = 1; count <= KEYSTROKES; count++) {
    // Now and then the typist stops for long enough that background work begins.
    await pause(count % 5 === 0 ? 300 : 100);
    const type = () => (server.type({ start: cursor, end: cursor }, "b"), server.diagnostics());
    latencies.push(await millisecondsOf(type));
  }
  const memory = server.peakMegabytes;
  await server.stop();
  if (median(latencies) > targetMs) process.exitCode = 1;
  const figures = `median ${median(latencies).toFixed(0)} ms, worst ${Math.max(...latencies).toFixed(0)} ms, ${memory.toFixed(0)} MB`;
  console.log(`  ${basename(root)}, ${relative(root, file)} (${document.lineCount} lines), ${what}: ${figures}`);
}
