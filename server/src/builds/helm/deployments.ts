// Which sets of values a chart is placed with.
import { basename, dirname } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { startOf } from "../../base/span";
import { mentionsClusterObject, mentionsPool } from "../../catalog/placement-keywords";
import { isGap, type Gap } from "../../model/gap";
import { openPool, unreadPool, type Pool } from "../../model/pools/pool";
import { selectionOf, type ClusterObject, type Workload } from "../../model/workloads/workload";
import { installsIn, linksToChart, type Link } from "../gitops/search";
import { valuesOf } from "../gitops/values";
import { sourceOf, type Project } from "../project";
import { loadChart } from "./chart/chart";
import { dependentsOf } from "./chart/dependencies";
import { parentOf } from "./chart/files";
import { membersOfRelease, membersOfValues } from "./members";
import { manifestsOf } from "./values/instances";
import { fileOverride } from "./values/stack";
import { mayGetOtherLists } from "./values/values-files";

/** With its defaults and with each of these values files, as far as that makes a difference. */
export function membersOfChart(folder: string, files: readonly string[], project: Project): ClusterObject[] {
  // A subchart is placed with its parent, and a chart that is installed with its installs.
  if (parentOf(folder, project) !== undefined) return [];
  const defaults = membersOfRelease(folder, { given: [] }, project);
  const known = new Set(defaults.map(signatureOf));
  const others = files
    .filter(
      (file) =>
        basename(dirname(file)) !== "ci" ||
        mentionsClusterObject(sourceOf(file, project)?.text ?? "", project.settings),
    )
    .flatMap((file) =>
      [attempt(() => membersWithFile(folder, file, project))].flatMap((members) =>
        members instanceof NotChecked ? [] : members,
      ),
    );
  const news = withLayers(
    others.filter((member) => !known.has(signatureOf(member))),
    defaults,
  );
  if (linksToChart(folder, project).length > 0) return news;

  const mayGetOthers = (): boolean => mayGetOtherLists(folder, project);
  const isOverridden = (workload: Workload): boolean =>
    dependentsOf(folder, project).length > 0 ||
    usesOf(workload, news).some((other) => toleratesMore(other, workload)) ||
    (selectionOf(workload).length > 0 && mayGetOthers());
  const members = [
    ...defaults.map((member) =>
      member.kind === "workload"
        ? { ...member, isOverridden: isOverridden(member) }
        : member.kind === "pool" && mayGetOthers()
          ? openPool(member, [{ reason: "unseen-values", at: member.at }])
          : member,
    ),
    ...news,
  ];
  return members.some(({ kind }) => kind === "pool") ? members : [...members, ...unlistedPools(folder, project)];
}

/** A values file that brings tolerations and selects nothing is there to be given along with another. */
function withLayers(news: readonly ClusterObject[], defaults: readonly ClusterObject[]): ClusterObject[] {
  const isLayer = (use: Workload): boolean =>
    usesOf(use, defaults).some(
      (plain) => toleratesMore(use, plain) && selectionOf(use).length === selectionOf(plain).length,
    );
  return news.map((member) =>
    member.kind === "workload" && usesOf(member, news).some((other) => isLayer(other)) && !isLayer(member)
      ? { ...member, isOverridden: true }
      : member,
  );
}

function usesOf({ name }: Workload, members: readonly ClusterObject[]): Workload[] {
  return members.filter((member) => member.kind === "workload").filter((other) => other.name === name);
}

function toleratesMore(one: Workload, other: Workload): boolean {
  return one.tolerations.known.length > other.tolerations.known.length;
}

/** A chart that prints a pool for each entry of a value, and is given none here, gets them from somewhere else. */
function unlistedPools(folder: string, project: Project): Pool[] {
  return manifestsOf(loadChart(folder, project)).flatMap((file) => {
    const text = sourceOf(file, project)?.text ?? "";
    const [, repeated = ""] = /\{\{-?\s*range\b(.*)/s.exec(text) ?? [];
    return mentionsPool(repeated, project.settings)
      ? unreadPool("template", { reason: "unseen-values", at: startOf(file) })
      : [];
  });
}

export function membersWithFile(folder: string, file: string, project: Project): ClusterObject[] {
  return membersOfRelease(folder, { given: fileOverride(file, project).read(), variant: basename(file) }, project);
}

export function membersOfInstall({ file, index, folder }: Link, project: Project): ClusterObject[] {
  const install = installsIn(file, project)[index];
  if (!install || install.isDisabled) return [];
  const { given, isOpen } = valuesOf(install, project, () => undefined);
  const gaps: Gap[] = [];
  if (isOpen) gaps.push({ reason: "unseen-values", at: startOf(file) });
  if (install.isAmended) gaps.push({ reason: "post-renderer", at: startOf(file) });
  const deployed = { given, gaps, replacesDefaults: install.replacesDefaults };
  const variant = [basename(file), ...(index > 0 ? [index + 1] : [])].join(" ");
  const { resourceKind, name, chartId } = install;
  if (folder === undefined) return membersOfValues(deployed.given, resourceKind, chartId.trim().split(/[/ ]/).at(-1));
  return membersOfRelease(folder, { ...deployed, variant }, project).map((member) =>
    member.kind === "workload" ? { ...member, install: { resourceKind, name } } : member,
  );
}

/** Equal for members that are placed alike, and for the same reasons. */
function signatureOf(member: ClusterObject): string {
  const parts =
    member.kind === "pool"
      ? [member.name, member.labels.known, member.taints]
      : [
          member.kind === "workload" && [member.name, member.terms, member.resources, member.runtimeClass],
          member.selector,
          member.tolerations,
        ];
  return JSON.stringify([member.at, parts], (name, value: unknown) => {
    // It matters that a part is unknown, and not why.
    if (name === "gaps" && Array.isArray(value)) return value.length > 0;
    return isGap(value) || name === "entry" || name === "syntax" || name === "trail" ? undefined : value;
  });
}
