// The places where templates write `tolerations:`, found in the text alone.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { chartsBelow, filesBelow } from "../support/charts";

export interface Place {
  /** Relative to the repository. */
  readonly file: string;
  readonly line: number;
  readonly offset: number;
  /** The name that `tagPlaces` gives its key. */
  readonly tag: string;
}

const KEY = /(?<=^[ \t-]*|\}\}[ \t]*)tolerations(?=:)/gm;
const COMMENT = /\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}/g;

/** The templates of a chart and of those inside it, with comments blanked. A CRD only describes the field. */
export function templatesOf(chart: string) {
  const folders = chartsBelow(chart).map((each) => join(each, "templates", "/"));
  return filesBelow(chart)
    .filter((file) => folders.some((folder) => file.startsWith(folder)))
    .filter((file) => basename(file) !== "NOTES.txt" && statSync(file).isFile())
    .map((file) => ({ file, text: readFileSync(file, "utf8").replace(COMMENT, (text) => text.replace(/./g, " ")) }))
    .filter(({ text }) => !/^kind: CustomResourceDefinition/m.test(text));
}

export function placesIn(chart: string, root: string): Place[] {
  return templatesOf(chart).flatMap(({ file, text }) =>
    [...text.matchAll(KEY)].map(({ index }) => ({
      file: relative(root, file),
      line: text.slice(0, index).split("\n").length,
      offset: index,
      tag: `tolerations-${Buffer.from(relative(root, file)).toString("hex")}-${index}`,
    })),
  );
}

/** Renames each key in a copy of the repository, so that Helm's output shows where each list was written. */
export function tagPlaces(places: readonly Place[], copy: string) {
  for (const { file, offset, tag } of places.toReversed()) {
    const text = readFileSync(join(copy, file), "utf8");
    writeFileSync(join(copy, file), text.slice(0, offset) + tag + text.slice(offset + "tolerations".length));
  }
}
