// Keeps the answer to the user's last "why" current.
import { Uri, type TextDocumentChangeEvent } from "vscode";
import type { Requests } from "../../../server/src/lsp/protocol";
import type { LanguageServer } from "../language-server";
import type { FromPage, ShownWhy } from "./messages";
import type { Answer, Location } from "./sources";

export type Question = Requests["taintlint/why"]["params"];

const WHOLE_FILE = { start: { line: 0, character: 0 }, end: { line: 2 ** 31 - 1, character: 0 } };

export class WhyFeed {
  private question?: Question;
  private isNew = false;
  private places: readonly Location[] = [];
  private edition = 0;

  constructor(private readonly server: LanguageServer) {}

  /** With no question, the user has closed the answer. */
  ask(question: Question | undefined): void {
    [this.question, this.isNew] = [question, true];
  }

  /** Undefined if there is no question, or another has been asked meanwhile. */
  async answer(): Promise<ShownWhy | undefined> {
    const { question } = this;
    if (!question) return undefined;
    const { answers, places } = await this.server.request("taintlint/why", question);
    if (question !== this.question) return undefined;
    if (answers.length === 0 && this.isNew && question.at && !question.row && question.at.range !== WHOLE_FILE) {
      // The cursor is on no line that says where a workload runs.
      this.ask({ at: { uri: question.at.uri, range: WHOLE_FILE } });
      return this.answer();
    }
    const shown = { answers, labels: places.map(labelOf), edition: ++this.edition, isNew: this.isNew };
    [this.places, this.isNew] = [places, false];
    return shown;
  }

  placeOf(place: number, edition: number): Location | undefined {
    return edition === this.edition ? this.places[place] : undefined;
  }

  /** The question goes by lines, which an edit above them moves. */
  follow({ document, contentChanges }: TextDocumentChangeEvent): void {
    const locations = [this.question?.at, this.question?.pool?.at];
    const ranges = locations.flatMap((each) =>
      each?.uri === document.uri.toString() && each.range !== WHOLE_FILE ? each.range : [],
    );
    for (const { range: edited, text } of contentChanges) {
      const added = text.split("\n").length - 1 - (edited.end.line - edited.start.line);
      for (const position of ranges.flatMap(({ start, end }) => [start, end]))
        if (edited.end.line < position.line || (edited.end.line === position.line && edited.end.character === 0))
          position.line += added;
    }
  }
}

/** About a square of the grid. It has places of its own, for `follow` to move. */
export function questionAbout(
  square: Extract<FromPage, { type: "why" }>,
  { grids, places }: Answer,
): Question | undefined {
  const grid = grids[square.grid];
  const [row, pool] = [grid?.workloads[square.row], grid?.pools[square.column ?? -1]];
  if (!grid || !row) return undefined;
  const { kind, name, namespace, variant } = row;
  const copyOf = (place: number | undefined): Location | undefined => structuredClone(places[place ?? -1]);
  return {
    root: grid.root,
    cluster: grid.cluster,
    row: { kind, name, namespace, variant },
    at: copyOf(row.at),
    pool: pool && { name: pool.name, at: copyOf(pool.at) },
  };
}

/** "web/values.yaml:12" */
function labelOf({ uri, range }: Location): string {
  return `${Uri.parse(uri).path.split("/").filter(Boolean).slice(-2).join("/")}:${range.start.line + 1}`;
}
