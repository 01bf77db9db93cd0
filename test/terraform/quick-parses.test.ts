// The two ways round a parse by the grammar give what it gives.
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { Parser } from "web-tree-sitter";
import { attempt, NotChecked } from "../../server/src/base/limits";
import { fileSource } from "../../server/src/base/source";
import type { HclFile, HclNode } from "../../server/src/lang/hcl/syntax/ast";
import * as fastPath from "../../server/src/lang/hcl/syntax/fast-path";
import { loadGrammar } from "../../server/src/lang/hcl/syntax/grammar";
import { parseHcl } from "../../server/src/lang/hcl/syntax/parse";
import { reparseHcl } from "../../server/src/lang/hcl/syntax/reparse";
import { childrenOf } from "../../server/src/lang/hcl/syntax/walk";
import { moduleWithRoots } from "../bench/modules";
import { times } from "../bench/shapes";
import { generateHcl } from "../properties/support/hcl-generator";
import { PATIENCE, rounds, type Dice } from "../properties/support/runs";
import { edited, WITH_MODULES } from "./random-edits";

const WRITTEN = WITH_MODULES.flatMap(({ files }) => Object.entries(files).filter(([name]) => name.endsWith(".tf")));

const sample = (dice: Dice) => (dice.oneIn(2) ? generateHcl(dice).text : times(3, () => `${dice.pick(WRITTEN)[1]}\n`));

beforeAll(() => loadGrammar());
afterEach(() => vi.restoreAllMocks());

function shapeOf(file: HclFile | NotChecked): unknown {
  if (file instanceof NotChecked) return [file.message, file.at];
  const ofNode = (node: HclNode): unknown => [
    node.file === file,
    Object.entries(node).filter(
      ([name, part]) => name === "labels" || (typeof part !== "object" && name !== "distance"),
    ),
    childrenOf(node).map(ofNode),
  ];
  return [file.comments, file.items.map(ofNode)];
}

test("a file that is parsed from its earlier tree has the tree, or the error, of a whole parse", PATIENCE, async () => {
  for await (const dice of rounds()) {
    for (let count = 0; count < 400; count++) {
      const text = sample(dice);
      let tree = attempt(() => parseHcl(fileSource("a.tf", text)));
      for (let edits = 0; edits < 8 && !(tree instanceof NotChecked); edits++) {
        const [earlier, source] = [tree, fileSource("a.tf", edited(tree.source.text, dice))];
        const parsed = attempt(() => reparseHcl(source, earlier));
        const message = `SEED=${dice.seed}: ${JSON.stringify([earlier.source.text, source.text])}`;
        expect(shapeOf(parsed), message).toEqual(shapeOf(attempt(() => parseHcl(source))));
        if (!(parsed instanceof NotChecked)) tree = parsed;
      }
    }
  }
});

test("the fast path gives the grammar's tree, and takes no text that the grammar refuses", PATIENCE, async () => {
  // Where the grammar recovers from an error depends a little on how much text it is shown.
  const read = (text: string) => {
    const file = attempt(() => parseHcl(fileSource("a.tf", text)));
    return file instanceof NotChecked ? file.message : shapeOf(file);
  };
  for await (const dice of rounds()) {
    for (let count = 0; count < 1000; count++) {
      const text = dice.oneIn(2) ? sample(dice) : edited(sample(dice), dice);
      const fast = read(text);
      const spy = vi.spyOn(fastPath, "readFast").mockReturnValue({ items: [], stuckAt: 0 });
      expect(fast, `SEED=${dice.seed}: ${JSON.stringify(text)}`).toEqual(read(text));
      spy.mockRestore();
    }
  }
});

test("ordinary HCL does not go through the grammar", () => {
  const parses = vi.spyOn(Parser.prototype, "parse");
  for (const text of Object.values(moduleWithRoots(1))) parseHcl(fileSource("a.tf", text));
  expect(parses).not.toHaveBeenCalled();
});
