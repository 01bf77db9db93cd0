// Which sets of values a chart is placed with.
import { basename, dirname } from "node:path";
import { mentionsMember } from "../../catalog/member-keywords";
import type { Member, Workload } from "../../placement/workload";
import { attempt, NotChecked } from "../../values/limits";
import type { Project } from "../route";
import { parentOf, sourceOf } from "./chart-files";
import { dependentsOf } from "./dependencies";
import { installsIn, type Link, linksToChart } from "./installs/search";
import { valuesOf } from "./installs/values";
import { membersOfRelease, membersOfValues } from "./members";
import { fileOverride } from "./override";

/** With its defaults and with each of these values files, as far as that makes a difference. */
export function membersOfChart(folder: string, files: readonly string[], project: Project): Member[] {
  // A subchart is placed with its parent, and a chart that is installed with its installs.
  if (parentOf(folder, project) !== undefined) return [];
  const defaults = membersOfRelease(folder, { given: [] }, project);
  const known = new Set(defaults.map(signatureOf));
  const others = files
    .filter(
      (file) =>
        basename(dirname(file)) !== "ci" || mentionsMember(sourceOf(file, project)?.text ?? "", project.settings),
    )
    .flatMap((file) =>
      [attempt(() => membersWithFile(folder, file, project))].flatMap((members) =>
        members instanceof NotChecked ? [] : members,
      ),
    );
  const news = others.filter((member) => !known.has(signatureOf(member)));
  if (linksToChart(folder, project).length > 0) return news;

  const isDependency = dependentsOf(folder, project).length > 0;
  const isOverridden = (workload: Workload): boolean =>
    isDependency ||
    news.some(
      (other) =>
        other.kind === "workload" &&
        other.name === workload.name &&
        other.tolerations.known.length > workload.tolerations.known.length,
    );
  return [
    ...defaults.map((member) =>
      member.kind === "workload" ? { ...member, isOverridden: isOverridden(member) } : member,
    ),
    ...news,
  ];
}

export function membersWithFile(folder: string, file: string, project: Project): Member[] {
  return membersOfRelease(folder, { given: fileOverride(file, project).read(), variant: basename(file) }, project);
}

export function membersOfInstall({ file, index, folder }: Link, project: Project): Member[] {
  const install = installsIn(file, project)[index];
  if (!install) return [];
  const deployed = valuesOf(install, project, () => undefined);
  const variant = [basename(file), ...(index > 0 ? [index + 1] : [])].join(" ");
  if (folder !== undefined) return membersOfRelease(folder, { ...deployed, variant }, project);
  return membersOfValues(deployed.given, install.owner, install.chartId.trim().split(/[/ ]/).at(-1));
}

/** Equal for members that are placed alike, and for the same reasons. */
function signatureOf(member: Member): string {
  const parts =
    member.kind === "pool"
      ? [member.name, member.labels.known, member.taints]
      : [
          member.kind === "workload" && [member.name, member.terms, member.resources, member.runtimeClass],
          member.selector,
          member.tolerations,
        ];
  return JSON.stringify([member.at, parts], (name, value: unknown) =>
    name === "entry" || name === "syntax" || name === "trail" ? undefined : value,
  );
}
