// The taints of Terraform's pools and scaling groups that never reach the nodes, or the autoscaler.
import { innermost } from "../../../base/edit";
import { isPartial, type MapValue, type Value } from "../../../base/value";
import { GROUP_TAG, SCALED_TYPES } from "../../../catalog/terraform/nodes";
import { NodeSyntax } from "../../../lang/hcl/edit/syntax";
import { withoutBase64 } from "../../../lang/hcl/evaluate/functions/encoding";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { editableIn, type HclScope } from "../../../lang/hcl/evaluate/scope";
import type { Block, HclNode } from "../../../lang/hcl/syntax/ast";
import { labelOf, stringLiteralOf } from "../../../lang/hcl/syntax/walk";
import type { IneffectiveSite } from "../../../model/facts/ineffective";
import { tagFaultsOf, type NodeTaints } from "../../../model/pools/autoscaler-tags";
import { isWhole, type KnownTaints } from "../../../model/pools/lost-taints";
import { taintsOf, type Taint } from "../../../model/pools/pool";
import { ineffectiveOf } from "../../../model/pools/read-pools";
import { choosesTaints, showsAllTaints } from "../../../model/pools/scripts";
import { isListSite } from "../../../model/site";
import { isLive, textsIn, type LiveInstance } from "../arguments";
import { readResource } from "../blocks/resource-body";
import type { Plan, PlannedObject } from "../plan";
import { isInKnownModule, type DeclaredPool } from "./declarations";
import { launchTemplatesOf } from "./launch-templates";
import { bottlerocketSites, userDataOf } from "./machines";
import { decoded, flagAndTagSites, reachesNodes } from "./user-data";

/** `read` gives the taints of a pool's lists and flags. */
export function ineffectiveSites(
  pool: DeclaredPool,
  read: (pool: DeclaredPool) => KnownTaints,
  { unit }: Plan,
): IneffectiveSite[] {
  const { shape, object, declaration } = pool;
  const { block, scope } = declaration.planned;
  if (!scope || (!shape.bootstrap && !shape.fromZero)) return [];
  // The arguments of a module that makes one pool are added to its call.
  const isCall = !shape.each && block !== unit?.caller?.call;
  const origin = isCall ? { ...object.origin, syntax: editableIn(scope, new NodeSyntax(block)) } : pool.map.origin;
  const settings = { ...pool, map: { ...withClosedTags(pool.map), origin }, object: withClosedTags(object) };
  return ineffectiveOf(settings, shape, (started) => {
    const { taints, taintGaps } = read(started);
    return { taints: [...taints, ...tableTaintsIn(started.map, scope)], taintGaps };
  });
}

function tableTaintsIn(settings: Value, scope: HclScope): Taint[] {
  const sites = textsIn(settings).flatMap((text) => bottlerocketSites(text, scope));
  return sites.filter(isListSite).flatMap((site) => taintsOf(site));
}

/** Undefined for a value that is computed. */
export function nodeOf({ origin }: Value): HclNode | undefined {
  const syntax = origin.syntax && innermost(origin.syntax);
  return syntax instanceof NodeSyntax ? syntax.node : undefined;
}

/** A tag whose name cannot be computed leaves its map partial. Its value may still show that it is no taint's. */
function withClosedTags(settings: MapValue): MapValue {
  const isClosed = (tags: Value): boolean => {
    const node = nodeOf(tags);
    if (node?.kind !== "object") return false;
    return node.properties.every(
      ({ key, value }) =>
        key.kind === "literal" || (value.kind === "literal" && !stringLiteralOf(value)?.includes(":")),
    );
  };
  const fields = settings.fields.map((field) => {
    const { name, value } = field;
    const closes = name.endsWith("tags") && value.kind === "map" && isPartial(value) && isClosed(value);
    return closes ? { ...field, value: { ...value, partial: false } } : field;
  });
  return { ...settings, fields };
}

const SETTINGS = new Set(["min_size", "max_size", "tag", "tags", "key", "value"]);

const isGroupTag = (block: Block): boolean => labelOf(block) === GROUP_TAG;

/** Groups of machines that are no pool of the catalog, and get their taints from user data. */
export function readScaledGroups(plan: Plan): PlannedObject[] {
  const groups = plan.resources([...SCALED_TYPES.keys()]).filter(isLive);
  if (groups.length === 0 || plan.declarations("resource", isGroupTag).length > 0) return [];
  return groups
    .filter((group) => !isInKnownModule(group))
    .map((group) => ({ resource: group, sites: () => sitesOfGroup(group, plan) }));
}

function sitesOfGroup(group: LiveInstance, plan: Plan): IneffectiveSite[] {
  const { block, module, scope } = group;
  const row = SCALED_TYPES.get(labelOf(block));
  if (!row) return [];
  const read = withoutBlanks(readResource(block, { lists: [] }, module, scope, SETTINGS));
  if (read.kind !== "map") return [];
  const map = withClosedTags(read);
  const faults = tagFaultsOf({ map, object: map }, [row.scaling], () => {
    const [machine, other] = row.userData === undefined ? (launchTemplatesOf(group, plan) ?? []) : [group];
    const userData = machine && !other ? userDataOf(machine, row.userData) : undefined;
    return userData && taintsOfUserData(userData, scope);
  });
  // A block that makes several groups would give each of them the tag.
  return scope.repeated || scope.called ? faults.map((fault) => ({ ...fault, repair: undefined })) : faults;
}

function taintsOfUserData(userData: Value, scope: HclScope): NodeTaints | undefined {
  if (choosesTaints(decoded(userData))) return undefined;
  const flags = flagAndTagSites(userData, "").filter(reachesNodes);
  const taints = [...flags.flatMap((site) => taintsOf(site)), ...tableTaintsIn(userData, scope)];
  // With no taint in it, it may not even be what starts the kubelet.
  return { taints, areAll: taints.length > 0 && taints.every(isWhole) && showsAllTaints(withoutBase64(userData)) };
}
