// Start, edits and memory, beside yaml-language-server. A timing ends only when the squiggles agree with the text.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { preparePeer } from "./peer";
import { median, millisecondsOf, printRatio } from "./report";
import { Server, SERVER } from "./server";
import { deployment, times } from "./shapes";

const STARTS = 5;
const EDITS = 16;

const RACES = [
  { name: "200 lines", text: times(4, (n) => deployment(n, 14)), editTarget: 0.1 },
  { name: "5,000 lines in 100 documents", text: times(100, (n) => deployment(n, 14)), editTarget: 0.1 },
  { name: "5,000 lines in one document", text: deployment(0, 2489), editTarget: 0.2 },
];

export async function raceEditors() {
  const peer = await preparePeer();
  const file = join(mkdtempSync(join(tmpdir(), "race-")), "manifest.yaml");
  for (const { name, text, editTarget } of RACES) {
    writeFileSync(file, text);
    const ours = await measure(() => new Server(SERVER, file), file, text);
    const theirs = await measure(() => new Server(peer.script, file, peer.settings), file, text);
    printRatio(`${name}, start`, ours.start, theirs.start, "ms", 0.4);
    printRatio(`${name}, edit`, ours.edit, theirs.edit, "ms", editTarget);
    printRatio(`${name}, peak memory`, ours.memory, theirs.memory, "MB", 0.7);
  }
}

async function measure(launch: () => Server, file: string, text: string) {
  const above = text.slice(0, text.indexOf('"100"')).split("\n");
  const [line, character] = [above.length - 1, above.at(-1)?.length ?? 0];
  const range = { start: { line, character }, end: { line, character: character + 5 } };
  const shows = (server: Server, isFaulty: boolean) =>
    server.diagnostics((all) => all.some(({ range }) => range.start.line === line) === isFaulty);

  let server!: Server;
  const [starts, edits]: [number[], number[]] = [[], []];
  for (let run = 0; run < STARTS; run++) {
    if (run > 0) await server.stop();
    const start = () => {
      server = launch();
      return Promise.all([shows(server, true), server.open(dirname(file), text.replace('"100"', "100  "))]);
    };
    starts.push(await millisecondsOf(start));
  }
  // Each edit breaks or repairs the value, with a text that no cache has seen.
  for (let number = 101; number <= 100 + EDITS; number++) {
    const isFaulty = number % 2 === 0;
    const edit = () => (server.type(range, isFaulty ? `${number}  ` : `"${number}"`), shows(server, isFaulty));
    edits.push(await millisecondsOf(edit));
  }
  const memory = server.peakMegabytes;
  await server.stop();
  return { start: median(starts), edit: median(edits), memory };
}
