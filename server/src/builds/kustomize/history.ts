// What the patches to a workload say about it: which one is to blame for a lost toleration, and where a new one belongs.
import { allDefined } from "../../base/collections";
import type { DataMap, Patch } from "../../base/edit";
import { once } from "../../base/memoize";
import { contains, spanKey } from "../../base/span";
import { fieldOf, isString, withTrail, type Field, type MapValue, type Origin, type Value } from "../../base/value";
import { EACH } from "../../catalog/row";
import { blockOf, fragmentsOf } from "../../lang/yaml/edit/print";
import { withoutPlaceholders } from "../../lang/yaml/placeholders";
import type { Layout } from "../../lang/yaml/tree";
import { isGap } from "../../model/gap";
import { valuesIn } from "../../model/lists/by-name";
import { clusterObjectsIn } from "../../model/objects/cluster-objects";
import { resourceOf } from "../../model/objects/lists";
import type { Requirements } from "../../model/requirement";
import { trailStep } from "../../model/trail";
import { tolerationData } from "../../model/workloads/toleration";
import { addEntries, selectionOf, type Workload } from "../../model/workloads/workload";
import type { Project } from "../project";
import type { BuiltResource, Written } from "./engine/resource";
import { someFileBelow } from "./read/keywords";
import { isComponent, isKustomization, layerOf } from "./read/layer";
import { directUsersOf, kustomizationsAbove } from "./read/users";

/** A JSON patch or a replacement that names an entry of the list. */
const NAMES_ENTRY = /tolerations[/.][-\d]/;

const LAYOUT: Layout = { json: false, step: 2, dash: 2 };

/** `top` is the kustomization that a fix may add a patch to. */
export function withHistory(
  workload: Workload,
  resource: BuiltResource,
  top: MapValue | undefined,
  project: Project,
): Workload {
  const findLoss = once(() => lossOf(workload, resource, project));
  const tolerate: Workload["tolerate"] = (entries) =>
    new Author(workload, resource, top, project).tolerate(entries, findLoss() !== undefined);
  // Only a selector can be blamed on a patch.
  const loss = selectionOf(workload).length > 0 ? findLoss() : undefined;
  return { ...(loss ? blamed(workload, loss) : workload), tolerate };
}

/** A patch that took a toleration out. */
interface Loss {
  readonly at: Origin;
  /** The workload that it was applied to. */
  readonly before: Workload;
}

/** The last one. */
function lossOf(workload: Workload, { written }: BuiltResource, project: Project): Loss | undefined {
  const keysOf = ({ tolerations }: Workload): string[] =>
    tolerations.known.map((each) => JSON.stringify(tolerationData(each)));
  const kept = new Set(keysOf(workload));
  for (const { value, before: object, mayHoldList } of written.toReversed()) {
    const before = mayHoldList && object && sameWorkloadIn(object, workload, project);
    if (!value || !before || keysOf(before).every((key) => kept.has(key))) continue;
    const names = valuesIn(value).flatMap((part): Pick<Field, "name" | "origin">[] =>
      part.kind === "map" ? [...part.fields] : isString(part) ? [{ name: part.text, origin: part.origin }] : [],
    );
    const places = names.filter(({ name }) => /tolerations($|[/.])/.test(name)).map(({ origin }) => origin);
    const at = places.find((origin) => origin === workload.list?.origin) ?? places[0];
    return at && { at, before };
  }
  return undefined;
}

/** Undefined if the object has several that are alike. */
function sameWorkloadIn(object: Value, { variant }: Workload, { settings }: Project): Workload | undefined {
  const workloads = clusterObjectsIn(withoutPlaceholders(object), settings).filter((each) => each.kind === "workload");
  const alike = workloads.filter((each) => each.variant === undefined || each.variant === variant);
  return alike.length === 1 ? alike[0] : undefined;
}

/** What was selected before the loss is reported at the patch. */
function blamed(workload: Workload, { at, before }: Loss): Workload {
  const older = new Set(selectionOf(before).map((each) => spanKey(each.at.span)));
  const moved = ({ known, gaps }: Requirements): Requirements => ({
    known: known.map((each) =>
      older.has(spanKey(each.at.span))
        ? { ...each, at: withTrail(at, [trailStep("selects-nodes", each.at.span)]) }
        : each,
    ),
    gaps,
  });
  return { ...workload, selector: moved(workload.selector), terms: workload.terms.map(moved) };
}

/** Writes tolerations for one build, and leaves the builds that share its bases no worse. */
class Author {
  constructor(
    private readonly workload: Workload,
    private readonly resource: BuiltResource,
    private readonly top: MapValue | undefined,
    private readonly project: Project,
  ) {}

  tolerate(entries: readonly DataMap[], hasLostSome: boolean): Patch | undefined {
    const { workload, resource } = this;
    const selecting = this.lastPatchWith(selectionOf(workload).map(({ at }) => at));
    const listing = workload.list && this.lastPatchWith([workload.list.value.origin]);
    const isSelectedLater = selecting > (listing ?? 0);
    const inPatch = isSelectedLater ? this.inSelectingPatch(selecting, entries) : undefined;
    // A list that a patch has taken out would go the same way if the base had it.
    const inPlace = hasLostSome && !workload.list ? undefined : workload.tolerate(entries);
    const isSound = inPlace?.changes.every(({ file }) => !this.hasIndexedUsers(file)) === true;
    return inPatch ?? (isSound || resource.printed ? inPlace : undefined) ?? this.inNewPatch(entries);
  }

  /** Its index in `written`, or 0 if no patch has any of these places. */
  private lastPatchWith(places: readonly Origin[]): number {
    const has = ({ value }: Written): boolean =>
      !!value && places.some(({ span }) => contains(value.origin.span, span));
    return Math.max(0, this.resource.written.findLastIndex(has));
  }

  /** A merge patch replaces the list, and so has to repeat its entries. It must be for this object alone. */
  private inSelectingPatch(index: number, entries: readonly DataMap[]): Patch | undefined {
    const { workload, resource, project } = this;
    const { value, isSole, isReplacement } = resource.written[index] ?? {};
    const isLast = !resource.written.slice(index).some(({ mayHoldList }) => mayHoldList);
    if (value?.kind !== "map" || isReplacement || !isSole || !isLast || this.isShared(value.origin.span.file))
      return undefined;
    const [own, ...others] = clusterObjectsIn(value, project.settings, resource.id);
    const inherited = allDefined(workload.tolerations.known.map(tolerationData));
    const isWhole = inherited && workload.tolerations.gaps.length === 0 && others.length === 0;
    return isWhole && own?.kind === "workload" && !own.unknownReceiver
      ? own.tolerate([...inherited, ...entries])
      : undefined;
  }

  /** Whether the patches in a file may be applied to other objects, in another build. */
  private isShared(file: string): boolean {
    const users = this.kustomizationsWith(file);
    return (
      users.length > 1 || users.some((user) => isComponent(layerOf(user, this.project))) || this.hasIndexedUsers(file)
    );
  }

  /** Whether a build that has the file adds to a list or counts its entries, which a new entry might repeat or shift. */
  private hasIndexedUsers(file: string): boolean {
    const { project } = this;
    return project.memoData(`kustomize-indexed:${file}`, () =>
      kustomizationsAbove(this.kustomizationsWith(file), project).some((each) =>
        someFileBelow(each, "entry", (text) => NAMES_ENTRY.test(text), project),
      ),
    );
  }

  private kustomizationsWith(file: string): string[] {
    return isKustomization(file) ? [file] : directUsersOf(file, this.project).map(({ user }) => user);
  }

  /** A JSON patch at the end of the outermost kustomization, which no other build reads. */
  private inNewPatch(entries: readonly DataMap[]): Patch | undefined {
    const { workload, resource, top, project } = this;
    const [pod, ...others] = resourceOf(resource.id, project.settings)?.pods ?? [];
    const { kind, name } = resource.formerIds[0] ?? resource.id;
    if (!top || !pod || others.length > 0 || pod.includes(EACH) || isGap(name)) return undefined;
    const path = ["", ...pod, "spec", "tolerations"].join("/");
    const hasList = workload.list?.value.kind === "list";
    const operations = hasList
      ? entries.map((value) => ({ op: "add", path: `${path}/-`, value }))
      : [{ op: "add", path, value: entries }];
    const patch = { target: { kind, name }, patch: `${blockOf(fragmentsOf(operations, LAYOUT))}\n` };
    return addEntries(top, fieldOf(top, "patchesJson6902") ? "patchesJson6902" : "patches", [patch]);
  }
}
