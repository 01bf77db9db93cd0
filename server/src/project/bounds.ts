// How far a scope may reach, by where a path really leads.
import { join, relative } from "node:path";
import { NotChecked } from "../base/limits";
import { gitRootAmong, isInside } from "../base/paths";
import { startOf } from "../base/span";
import { CHART_FILE } from "../builds/helm/chart/files";
import { archiveOf } from "../builds/project";
import type { Files } from "./files/files";

/**
 * What is `own` may be shown and edited. What is `near`, elsewhere in the repository, is only read, as a shared module
 * or chart must be. What is `far` is not even read, since a message could quote it.
 */
export type Distance = "own" | "near" | "far";

export function leadsOut(link: string): NotChecked {
  return new NotChecked("it is a symbolic link that leads out of the scope", startOf(link));
}

export class Bounds {
  /** All beyond it is far. */
  readonly top: string;
  private readonly home: string;
  private readonly realTop: string;
  private readonly realHome: string;

  /** `above` are the folders above the scope's root. Any of them may itself be reached through a link. */
  constructor(
    root: string,
    above: readonly string[],
    repository: string | undefined,
    private readonly files: Files,
  ) {
    // A scope may begin in the middle of a chart, as that of a lone template does. The chart is one whole all the same.
    const gitRoot = gitRootAmong(above, files);
    const within = gitRoot === undefined ? above : above.slice(0, above.indexOf(gitRoot) + 1);
    this.home = within.findLast((folder) => files.exists(join(folder, CHART_FILE))) ?? root;
    this.top = repository !== undefined && isInside(repository, this.home) ? repository : this.home;
    this.realHome = files.realPath(this.home);
    this.realTop = files.realPath(this.top);
  }

  /** As it is spelt, with no look at the disk. */
  holds(path: string): boolean {
    return isInside(this.top, path);
  }

  distanceTo(path: string): Distance {
    if (!this.holds(path)) return "far";
    const real = this.files.realPath(archiveOf(path) ?? path);
    if (isInside(this.realHome, real)) return "own";
    return isInside(this.realTop, real) ? "near" : "far";
  }

  /** Of all that a folder holds. Undefined if there are links in it, each of which has to be followed. */
  distanceWithin(folder: string): Distance | undefined {
    const distance = this.distanceTo(folder);
    if (distance === "far" || archiveOf(folder) !== undefined) return distance;
    return this.files.list(folder).some(({ isLink }) => isLink) ? undefined : distance;
  }

  /** The name without links of what is not far. */
  follow(path: string): string {
    if (archiveOf(path) !== undefined || this.distanceTo(path) === "far") return path;
    const real = this.files.realPath(path);
    const [folder, realFolder] = isInside(this.realHome, real) ? [this.home, this.realHome] : [this.top, this.realTop];
    return join(folder, relative(realFolder, real));
  }
}
