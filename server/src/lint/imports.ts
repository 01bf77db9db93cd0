// Text that is read on the user's behalf, such as a downloaded module, shows no finding and takes no fix.
import { NotCheckedInput, type NotChecked } from "../base/limits";
import { contains } from "../base/span";
import type { Importer } from "../builds/build";
import type { Finding } from "./finding";

type ImporterOf = (file: string) => Importer | undefined;

/** A fault in such text still fails the user's work, so it moves to what brings that text in. An info does not. */
export function onOwnText(finding: Finding, importerOf: ImporterOf): Finding[] {
  const fixes = finding.fixes.filter(({ changes }) => !changes.some(({ file }) => importerOf(file)));
  const related = finding.related.filter(({ at }) => importerOf(at.file)?.canBeShown ?? true);
  const importer = importerOf(finding.at.file);
  if (!importer) return [{ ...finding, fixes, related }];
  if (finding.severity === "info") return [];
  const input = related.find(({ at }) => contains(importer.extent, at));
  const place = importer.canBeShown ? [{ at: finding.at, message: "The fault is here, inside the module." }] : [];
  return [
    {
      ...finding,
      at: input?.at ?? importer.at,
      message: `In ${importer.brings}: ${finding.message}`,
      related: [...place, ...related.filter((each) => each !== input)],
      fixes,
    },
  ];
}

/** What could not be read of such text is said at what brings it in, if a list may depend on it. */
export function refusalOnOwnText(refusal: NotChecked, importerOf: ImporterOf): NotChecked[] {
  const importer = importerOf(refusal.at.file);
  if (!importer) return [refusal];
  return refusal instanceof NotCheckedInput || !refusal.unreadable
    ? [new NotCheckedInput(`in ${importer.brings}, ${refusal.message}`, importer.at)]
    : [];
}
