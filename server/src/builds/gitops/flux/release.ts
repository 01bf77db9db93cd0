// What a Flux HelmRelease asks for, and the values that it takes from ConfigMaps.
import { dirname } from "node:path";
import { causeIn, fieldOf, isString, isTrue, itemsAt, stringAt, valueAt, type Value } from "../../../base/value";
import { isComposed } from "../../../lang/helm/output/composed";
import { documentsInString } from "../../../lang/helm/output/strings";
import { settingAt, type Gap } from "../../../model/gap";
import { isChart } from "../../helm/chart/files";
import { parseSetPath, parseSetValue } from "../../helm/values/set-syntax";
import { unknownAssignment, unknownAt, type Assignment } from "../../helm/values/set-values";
import { fileValues, inlineValues, unknownValues, type ValuesSource } from "../../helm/values/stack";
import { FileContent, sourceOfString } from "../../kustomize/read/texts";
import type { Project } from "../../project";
import { Repository } from "../repository";
import type { Install } from "../request";
import type { FindData } from "./data";
import { optionsIn, remoteDestination } from "./kustomization";
import { placeInSource } from "./sources";

export function releaseNameOf(object: Value): string | undefined {
  const [name, target] = [stringAt(object, "metadata", "name"), stringAt(object, "spec", "targetNamespace")];
  return stringAt(object, "spec", "releaseName") ?? (name && [target, name].filter(Boolean).join("-"));
}

/** None for a remote chart with nothing but inline values, which is judged by its shape like any unknown kind. */
export function releaseRequests(object: Value, file: string, project: Project): Install[] {
  const spec = valueAt(object, "spec");
  const [chart, chartRef, written] = [
    valueAt(spec, "chart", "spec"),
    valueAt(spec, "chartRef"),
    valueAt(spec, "values"),
  ];
  const repository = new Repository(file, project);
  const inSource = (path: string | undefined): string | undefined =>
    path === undefined
      ? undefined
      : placeInSource(path, chartRef ?? valueAt(chart, "sourceRef"), object, repository, project);
  const named = valueAt(chart, "chart") ?? valueAt(chartRef, "name");
  const place = inSource(chartRef ? "" : stringAt(named));
  const folder = place !== undefined && isChart(place, project) ? place : undefined;
  const valuesFrom = itemsAt(spec, "valuesFrom");
  const renderers = settingAt(spec, ["postRenderers"]);
  if (folder === undefined && !(named && valuesFrom.length > 0) && !renderers) return [];

  const [name, target] = [stringAt(object, "metadata", "name"), stringAt(spec, "targetNamespace")];
  const ignoring = valueAt(chart, "ignoreMissingValuesFiles");
  const mayBeMissing = ignoring?.kind === "scalar" && isTrue(ignoring);
  const files = [settingAt(chart, ["valuesFile"]) ?? [], itemsAt(chart, "valuesFiles")]
    .flat()
    .map((entry) => ({ ...fileValues(inSource(stringAt(entry)), entry), isFirstDocumentOnly: true }))
    .filter((source) => !mayBeMissing || source.kind !== "file" || project.exists(source.file));
  const unread = [valueAt(chart, "valuesFiles"), valueAt(spec, "valuesFrom")].flatMap((list) =>
    list?.kind === "unknown" ? unknownValues(list) : [],
  );
  return [
    {
      kind: "chart",
      resourceKind: "HelmRelease",
      name,
      namespace: target ?? stringAt(object, "metadata", "namespace"),
      destination: remoteDestination(object),
      folder,
      chartId: folder ?? stringAt(named) ?? "",
      chartAt: named?.origin.span,
      releaseName: releaseNameOf(object),
      sources: [...files, ...unread, ...valuesFrom.map(unknownValues), ...(written ? [inlineValues(written)] : [])],
      assignments: [],
      valuesFrom,
      replacesDefaults: files.length > 0,
      postRenderers: itemsAt(renderers).map((each) => ({
        folder: dirname(file),
        options: optionsIn(valueAt(each, "kustomize")),
      })),
      postRenderer: [renderers, ...itemsAt(renderers)].find((each) => each?.kind === "unknown")?.origin.span,
    },
  ];
}

/** The same install, with what each entry of its `valuesFrom` brings in place of the unknown source that stands for it. */
export function withValuesFrom(install: Install, find: FindData): Install {
  const { valuesFrom = [], sources } = install;
  const entryAt = ({ at }: ValuesSource): Value | undefined => valuesFrom.find(({ origin }) => origin.span === at);
  const stringOf = (entry: Value): Value | undefined => {
    const key = valueAt(entry, "valuesKey");
    return key && !isString(key) ? undefined : valueAt(find(entry), key?.text ?? "values.yaml");
  };
  const inline = sources.findLast((source) => source.kind === "inline")?.written;
  return {
    ...install,
    sources: sources.flatMap((source) => {
      const entry = entryAt(source);
      if (!entry) return source;
      return fieldOf(entry, "targetPath") ? [] : valuesInString(stringOf(entry), entry);
    }),
    assignments: valuesFrom.flatMap((entry) => assignmentAt(entry, stringOf(entry), inline) ?? []),
  };
}

function valuesInString(text: Value | undefined, entry: Value): ValuesSource[] {
  if (!text) return [unknownValues(entry)];
  const [at, file] = [entry.origin.span, text.origin.syntax instanceof FileContent ? text.origin.span.file : undefined];
  if (isComposed(text))
    return documentsInString(text)?.map((written) => ({ kind: "inline", written, at, file })) ?? [unknownValues(entry)];
  if (file !== undefined) return [{ kind: "file", file, at }];
  const source = sourceOfString(text);
  return [source && causeIn(text)?.reason !== "encrypted" ? { kind: "text", source, at } : unknownValues(entry)];
}

/** As `--set`, or as `--set-string` if the text is in quotes. Versions of Flux differ on whether `inline` values win over it. */
function assignmentAt(entry: Value, text: Value | undefined, inline: Value | undefined): Assignment | Gap | undefined {
  const name = valueAt(entry, "targetPath");
  if (!name) return undefined;
  const path = parseSetPath(stringAt(name) ?? "");
  if (!path) return unknownAssignment(name);
  const index = path.findIndex((step) => typeof step === "number");
  const isContested = valueAt(inline, ...path.slice(0, index < 0 ? undefined : index).map(String)) !== undefined;
  if (isContested && index >= 0) return unknownAssignment(name);
  const [, quote, inner = ""] = /^(["']?)(.*)\1$/s.exec(stringAt(text) ?? "") ?? [];
  const value =
    isString(text) && !isContested ? parseSetValue(inner, quote !== "", { span: text.origin.span }) : unknownAt(entry);
  const retyped: Value = value.kind === "scalar" ? { ...value, retypedBy: "substitution" } : value;
  return { path, value: retyped, name, origin: entry.origin, add: () => undefined };
}
