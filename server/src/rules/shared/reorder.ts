// Edits to the order of tolerations. Each entry stays where it is written, and is given the fields of another.
import { allDefined } from "../../base/collections";
import { combine, type Data, type Patch } from "../../base/edit";
import { contains } from "../../base/span";
import { childValuesOf, dataOf, write, type Field } from "../../base/value";
import type { WrittenToleration } from "../../model/workloads/toleration";

type List = readonly WrittenToleration[];

export function moveAbove(moved: WrittenToleration, above: WrittenToleration, list: List): Patch | undefined {
  const passed = list.slice(list.indexOf(above), list.indexOf(moved));
  const entries = allDefined([moved, ...passed].map(copyOf));
  return entries && rewrite([...passed, moved], entries);
}

/** The entries from `above` on make room, and the last of them go to the end of the list that `holder` has. */
export function insertAbove(
  added: readonly Data[],
  above: WrittenToleration,
  list: List,
  holder: Field | undefined,
): Patch | undefined {
  const places = list.slice(list.indexOf(above));
  const entries = allDefined([...added, ...places.map(copyOf)]);
  const end = entries && write(holder?.value, { op: "append", entries: entries.slice(places.length) });
  const isBelow = end?.changes.every(({ file }) => file === above.at.file);
  return entries && isBelow ? combine([rewrite(places, entries), end]) : undefined;
}

/** Undefined if a part of it comes from somewhere else, since a copy would lose that link. */
function copyOf({ entry: { written }, at }: WrittenToleration): Data | undefined {
  return childValuesOf(written).every(({ origin }) => contains(at, origin.span)) ? dataOf(written) : undefined;
}

/** The places have to stand one below the other, or each may be in other lists too. */
function rewrite(places: List, entries: readonly Data[]): Patch | undefined {
  return combine(
    places.map(({ at, entry }, index) => {
      const [to, above] = [entries[index], places[index - 1]?.at];
      const isInOrder = !above || (above.file === at.file && above.end <= at.start);
      return to === undefined || !isInOrder ? undefined : write(entry.written, { op: "set", to });
    }),
  );
}
