// The values of an install, as Helm gets them.
import { attempt, NotChecked } from "../../base/limits";
import type { Source } from "../../base/source";
import { fieldOf, isNull, type Value } from "../../base/value";
import { hasPlaceholder } from "../../lang/yaml/placeholders";
import { readDocuments } from "../../lang/yaml/reader";
import { isListSite, type Site } from "../../model/site";
import { readOverride } from "../helm/chart/files";
import { sitesInForce, withAssignments, type Given, type Override, type ReleaseValues } from "../helm/values/stack";
import { inspectStrings } from "../manifest/embedded";
import type { Project } from "../project";
import { hasActionLine, valuesFilesOf, type Install, type ValuesSource } from "./install";
import { assignedChart, isShared, isSharedInline, neighbourChart } from "../helm/values/values-files";

/** A part that cannot be read is skipped, and the others are judged without it. */
export function overrideOf(install: Install, project: Project): Override {
  const skipped: NotChecked[] = [];
  const read = (): readonly Given[] => valuesOf(install, project, (refusal) => skipped.push(refusal)).given;
  const isOpen = (): boolean => valuesOf(install, project, () => undefined).isOpen === true;
  return { files: [install.file, ...valuesFilesOf(install)], read, isOpen, skipped, isAmended: install.isAmended };
}

/** For a remote chart, which may take any form. */
export function sitesByShape(install: Install, project: Project, skip: (refusal: NotChecked) => void): Site[] {
  const { given } = valuesOf(install, project, skip);
  // A chart may run a string through `tpl` or any other reader, so nothing is said if one does not parse.
  const inStrings = given
    .flatMap(({ written }) => inspectStrings(written, project.settings))
    .flatMap(({ sites }) => sites);
  const sites = [...sitesInForce(given, install.resourceKind), ...inStrings.filter(isListSite)];
  const hasKnownChart = (file: string): boolean =>
    (assignedChart(file, project) ?? neighbourChart(file, project)) !== undefined;
  return sites.filter(({ holder }) => !hasKnownChart(holder.origin.span.file));
}

export function valuesOf(install: Install, project: Project, skip: (refusal: NotChecked) => void): ReleaseValues {
  const { parts, assignments } = install;
  const given: Given[] = [];
  let isOpen = false;
  for (const part of parts) {
    const documents = attempt(() => documentsOf(part, project));
    if (documents instanceof NotChecked) skip(documents);
    const known = documents instanceof NotChecked ? undefined : documents?.filter((each) => !isNull(each));
    if (known?.every(isPlainMap)) {
      const hasOtherChart = (written: Value): boolean =>
        part.kind === "file" ? isShared(part.file, project) : isSharedInline(written, install, project);
      given.push(...known.map((written) => ({ written, isShared: hasOtherChart(written), isNamed: true })));
    } else isOpen = true;
  }
  return withAssignments({ given, isOpen }, assignments);
}

/** Undefined if they are unknown. Throws `NotChecked`. */
function documentsOf(part: ValuesSource, project: Project): readonly Value[] | undefined {
  switch (part.kind) {
    case "unknown":
      return undefined;
    case "inline":
      return [part.written];
    case "text":
      return readTemplate(part.source);
    case "file": {
      const source = project.read(part.file);
      return source && (part.file.endsWith(".gotmpl") ? readTemplate(source) : readOverride(part.file, project));
    }
  }
}

/** Text that is only YAML once it is filled in has no syntax error. */
function readTemplate(source: Source): Value[] | undefined {
  if (hasActionLine(source.text)) return undefined;
  const documents = attempt(() => readDocuments(source));
  if (!(documents instanceof NotChecked)) return documents;
  if (hasPlaceholder(source.text)) return undefined;
  throw documents;
}

/** SOPS keeps the keys of a file, and encrypts each value. */
function isPlainMap(document: Value): boolean {
  return document.kind === "map" && !fieldOf(fieldOf(document, "sops")?.value, "mac");
}
