import { basename, dirname, join, relative, sep } from "node:path";
import { attempt, NotChecked, NotCheckedInput } from "../../../base/limits";
import { startOf } from "../../../base/span";
import { isString, valueAt } from "../../../base/value";
import { archiveOf, type Project } from "../../project";
import { familyOf, type Chart } from "./chart";
import { subchartPaths } from "./dependencies";
import { CHART_FILE, declaredIn } from "./files";

/** Nobody can open an archive, so what could not be read of one is said where its chart names it. */
export function withArchiveRefusals(skipped: readonly NotChecked[], top: Chart, project: Project): NotChecked[] {
  const unopened = familyOf(top)
    .flatMap((chart) => subchartPaths(chart.folder, project))
    .filter((path) => archiveOf(path) === path)
    .map((archive) => attempt(() => project.list(archive)))
    .filter((listing) => listing instanceof NotChecked);
  return [...unopened, ...skipped].flatMap((refusal) => movedOut(refusal, project) ?? []);
}

function movedOut(refusal: NotChecked, project: Project): NotChecked | undefined {
  const { file } = refusal.at;
  const archive = archiveOf(file);
  if (archive === undefined) return refusal;
  // An archive that cannot be opened may hold anything.
  if (file !== archive && !(refusal instanceof NotCheckedInput)) return undefined;

  const chart = dirname(dirname(archive));
  const stem = basename(archive).replace(/(-v?\d+\.\d.*)?\.tgz$/, "");
  const name = declaredIn(chart, project)
    .map((entry) => valueAt(entry, "name"))
    .find((each) => isString(each) && each.text === stem);
  return new NotCheckedInput(
    `${relative(chart, file).replaceAll(sep, "/")}: ${refusal.message}`,
    name?.origin.span ?? startOf(join(chart, CHART_FILE)),
  );
}
