// Writes tolerations into a template, where no value reaches its list.
import type { DataMap, Patch } from "../../base/edit";
import { fileSource } from "../../base/source";
import { listKindOf, mentionsList } from "../../catalog/keywords";
import { blockOf, fragmentsOf, shift } from "../../lang/yaml/edit/print";
import type { Workload } from "../../model/workloads/workload";
import { fileText, type Project } from "../project";
import { lastName } from "./render/lists";

/**
 * Starts no list where the pod may get one under other values. `reads` are the keys of the inputs that the `template`
 * looked at.
 */
export function tolerateInTemplate(
  workload: Workload,
  entries: readonly DataMap[],
  { template, reads }: { readonly template: string; readonly reads: ReadonlySet<string> },
  project: Project,
): Patch | undefined {
  const { at, list } = workload;
  if (list) return workload.tolerate(entries);
  const text = fileText(at.file, project);
  const [document = ""] = text.slice(at.start).split(/^---/m, 1);
  const isList = (key: string): boolean => listKindOf(lastName(key.split("\0"))) === "tolerations";
  if (mentionsList(document) || [...reads].some(isList)) return undefined;
  const appended = workload.tolerate(entries);
  if (appended || at.file !== template) return appended;

  // A pod with actions may end in another way under other values, but it always has containers.
  const [line, other] = document.matchAll(/^ +(?=containers:)/gm);
  if (!line || other) return undefined;
  const lines = blockOf(fragmentsOf({ tolerations: entries }, { json: false, step: 2, dash: 2 }));
  const [start, indent] = [at.start + line.index, line[0]];
  const change = fileSource(at.file, text).change(start, start, `${indent}${shift(lines, indent.length)}\n`);
  return change && { changes: [change], risky: true };
}
