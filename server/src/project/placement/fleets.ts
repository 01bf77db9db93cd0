// Puts the clusters of a scope together from its pools, its GitOps destinations and its settings.
import { dirname } from "node:path";
import { groupsOf, uniqueBy } from "../../base/collections";
import { memoizeByIdentity } from "../../base/memoize";
import { isInside } from "../../base/paths";
import { BUILD_FINDERS } from "../../builds";
import { keptKeysOf } from "../../builds/manifest/distribution";
import { archiveOf } from "../../builds/project";
import { SETUP_FILE } from "../../catalog/pools/clusters";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { provenanceOf, topOf, type Provenance } from "../../model/provenance";
import { completenessOf, type Provisioner } from "../../placement/clusters/completeness";
import { Fleet, type FleetEvidence } from "../../placement/clusters/fleet";
import { destinationKey } from "../../placement/clusters/sources";
import type { Companion } from "../companions";
import type { Scope } from "../scope";
import type { Scopes } from "../scopes";
import { clusterFiles, clusterObjectsAround, mayHave, READABLE } from "./cluster-index";
import { declaredClustersOf, declaringScopesAround, isInPaths } from "./declared-clusters";
import { provisionersIn } from "./provisioners";

/** Files whose pools and pod mutations count for a scope, and the scope that their builds are evaluated in. */
export interface PoolFiles {
  readonly scope: Scope;
  readonly all: () => readonly string[];
  /** Those that pass the keyword test. */
  readonly likely: () => readonly string[];
  readonly provisioners: () => readonly Provisioner[];
}

/** All that the fleet of any file of the scope may be made from. */
export function poolFilesAround(scope: Scope, scopes: Scopes): PoolFiles[] {
  return [scope, ...declaringScopesAround(scope, scopes)].flatMap((each) => poolFilesOf(each, scopes));
}

function poolFilesOf(scope: Scope, scopes: Scopes): PoolFiles[] {
  const ofCompanion = ({ path, scope: own, files }: Companion): PoolFiles => ({
    scope: own,
    all: () => files(READABLE),
    likely: () =>
      scope.memoData(`cluster-files-in:${path}`, () => files(READABLE).filter((file) => mayHave("cluster", file, own))),
    provisioners: () => scope.memoData(`provisioners-in:${path}`, () => provisionersIn(own, files(SETUP_FILE))),
  });
  return [
    {
      scope,
      all: () => scope.find(READABLE),
      likely: () => clusterFiles(scope),
      provisioners: () => provisionersIn(scope),
    },
    ...scopes.companionsOf(scope).map(ofCompanion),
  ];
}

/**
 * That of the file's scope, unless the `paths` of a scope around it name the file. It has the file's own pools even if
 * that is in no folder of the scope: piped text, or an untitled buffer.
 */
export function fleetSeenFrom(file: string, scope: Scope, scopes: Scopes): Fleet {
  const host = hostOf(file, scope, scopes);
  if (!bringsOwnPools(file, scope)) return fleetOf(host, scopes);
  return scope.memo(`fleet:${file}:joined`, () =>
    fleetWith(clusterObjectsAround([file], scope, "cluster"), fleetOf(host, scopes)),
  );
}

/** Equal for the files of a scope that see the same fleet. */
export function viewKeyOf(file: string, scope: Scope, scopes: Scopes): string {
  return bringsOwnPools(file, scope) ? file : hostOf(file, scope, scopes).root;
}

export function fleetOf(scope: Scope, scopes: Scopes): Fleet {
  const read = (): Fleet => new Fleet(evidenceIn(scope, scopes));
  const meaning = (): symbol =>
    scope.memoByMeaning("fleet-meaning", () => (evidenceIn(scope, scopes), Symbol()), "data");
  return scope.readByMeaning(meaning, () => {
    const fleet = scope.memo("fleet", read);
    // Nearly every build needs it, and it takes many builds to make.
    scope.keep("fleet");
    return fleet;
  });
}

/** The same fleet, with any pools and pod mutations among `objects` that are written in no file of its own. */
export function fleetWith(objects: readonly ClusterObject[], fleet: Fleet): Fleet {
  const { evidence } = fleet;
  const known = new Set(evidence.objects.map(({ at }) => at.file));
  const others = objects.filter(({ kind, at }) => kind !== "workload" && !known.has(at.file));
  return others.length === 0 ? fleet : new Fleet({ ...evidence, objects: [...evidence.objects, ...others] });
}

/** The files, by the scope whose clusters they go to. */
export function byHost(files: readonly string[], scopes: Scopes): { host: Scope; own: readonly string[] }[] {
  const hostIn = (file: string): Scope => hostOf(file, scopes.of(file), scopes);
  return groupsOf(files, (file) => hostIn(file).root).map((own) => ({ host: hostIn(own[0]), own }));
}

/** The scope whose clusters a file goes to. */
function hostOf(file: string, scope: Scope, scopes: Scopes): Scope {
  return declaringScopesAround(scope, scopes).find((outer) => isInPaths(file, outer)) ?? scope;
}

function bringsOwnPools(file: string, scope: Scope): boolean {
  return !scope.memo("readable", () => new Set(scope.find(READABLE))).has(file) && mayHave("cluster", file, scope);
}

function evidenceIn(scope: Scope, scopes: Scopes): FleetEvidence {
  const parts = poolFilesOf(scope, scopes).map(({ scope: own, likely }) => ({ own, files: likely() }));
  const keptKeys = parts.flatMap(({ own, files }) =>
    files.flatMap((file) => own.memoData(`kept-keys:${file}`, () => keptKeysOf(file, own))),
  );
  const destinations = parts.flatMap(({ own }) =>
    BUILD_FINDERS.flatMap((finder) => finder.destinationsIn?.(own) ?? []),
  );
  const objects = parts.flatMap(({ own, files }) => objectsIn(files, own, scopes));
  return {
    root: scope.root,
    objects,
    provisioners: objects.some(mayBeComplete) ? poolFilesOf(scope, scopes).flatMap((each) => each.provisioners()) : [],
    destinations: uniqueBy(destinations, destinationKey),
    declared: declaredClustersOf(scope, scopes),
    keptKeys: [...new Set(keptKeys)],
  };
}

function mayBeComplete(object: ClusterObject): boolean {
  return object.kind === "pool" && (completenessOf(object) ?? "open") !== "open";
}

/** A folder with its own settings is another cluster, unless the scope names it or deploys it, or the user does. */
function objectsIn(files: readonly string[], scope: Scope, scopes: Scopes): ClusterObject[] {
  const isOurs = memoizeByIdentity(({ path }: Provenance): boolean => {
    const { root } = scopes.at(scope.list(path).length > 0 && archiveOf(path) === undefined ? path : dirname(path));
    if (root === scope.root || !isInside(scope.root, root) || isInPaths(path, scope)) return true;
    return scopes.companions.given.some((given) => isInside(given, path));
  });
  const objects = clusterObjectsAround(files, scope, "cluster");
  return objects.filter((object) => object.kind !== "workload" && isOurs(topOf(provenanceOf(object))));
}
