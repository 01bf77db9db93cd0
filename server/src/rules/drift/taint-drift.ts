import gte from "semver/functions/gte";
import major from "semver/functions/major";
import { uniqueBy } from "../../base/collections";
import { quote } from "../../base/display";
import { spanKey, type Related } from "../../base/span";
import { WHOLE_TAINT_LIST_SINCE } from "../../catalog/terraform/providers";
import type { DriftingPool, ManagedNode, NodeWriter, TaintWriter } from "../../model/facts/drift";
import type { Entry } from "../../model/lists/entry";
import { unsafeFix, type Problem, type Rule } from "../rule";
import { anyWay } from "../shared/wording";
import { blankProblem, exempting, exemptionFix, raiseFix, showProvider } from "./shared";

const resource = (name: string, ...keys: readonly string[]): string => `resource "kubernetes_node_taint" "${name}" {
  metadata {
    name = "worker"
  }
${keys.map((key) => `  taint {\n    key    = "${key}"\n    value  = "true"\n    effect = "NoSchedule"\n  }\n`).join("")}}
`;

export const taintDrift: Rule = {
  id: "taint-drift",
  severity: "warning",
  summary:
    "Terraform's plan never empties, or its apply fails, because a node's taints do not stay as they were written.",
  explanation: `A \`kubernetes_node_taint\` sets the whole list of a node's taints. Two resources on one node, or two instances of one,
replace each other's taints at every apply, unless their lists are the same. With different field managers they conflict,
and with \`ignore_changes\` the plan empties but taints are lost. Put all the taints of a node in one resource. Destroying
the other resource empties the node's list, so the first apply after the merge may fail, and a second one restores it.
A \`removed\` block with \`destroy = false\` avoids that, and is needed if the two have different field managers.

Provider 2.18 and 2.19 take one \`taint\` block and add it to the list. A second block is an error there, and two resources
can share a node if one depends on the other.

\`kubernetes_labels\` and \`kubernetes_annotations\` on the same node have the same default \`field_manager\`, so each
apply erases what the other resource wrote. Give the taints a field manager of their own.

In a \`kubernetes_manifest\`, the cluster drops a taint's \`null\` or \`""\`, so every apply updates the object or fails.
Leave such fields out.

AKS adds its own taint to a Spot pool, and every plan tries to remove it. List it in \`node_taints\`, or put that in
\`ignore_changes\`. GKE adds one to a pool with GPUs, which Google provider 3 and 4 then replace at every apply if it has any
\`taint\`. Use provider 5 or later, or \`ignore_changes\`.`,
  example: {
    file: "main.tf",
    faulty: `${resource("gpu", "gpu")}\n${resource("spot", "spot")}`,
    repaired: resource("gpu", "gpu", "spot"),
  },
  *check(site) {
    if (site.kind === "blank" && site.holds === "taints") yield blankProblem(site);
    if (site.kind === "drifting-pool") yield poolProblem(site);
    if (site.kind !== "node") return;
    const setsWholeList = gte(site.provider.version, WHOLE_TAINT_LIST_SINCE);
    const problems = [
      ...(setsWholeList ? [] : site.taintWriters.map((writer) => secondBlock(writer, site))),
      ...clashes(site, setsWholeList),
      ...site.taintWriters.map((writer) => sharedManager(writer, site)),
    ];
    yield* problems.filter((problem) => problem !== undefined);
  },
};

function secondBlock({ entries: [, second] }: TaintWriter, { provider }: ManagedNode): Problem | undefined {
  if (!second) return undefined;
  return {
    at: second.written.origin,
    severity: "error",
    message: `${showProvider(provider)} takes only one taint block, so every plan fails. Use provider ${WHOLE_TAINT_LIST_SINCE} or later.`,
    related: provider.evidence,
    fixes: [raiseFix(provider, WHOLE_TAINT_LIST_SINCE)],
  };
}

function* clashes(node: ManagedNode, setsWholeList: boolean): Iterable<Problem> {
  const clashOf = setsWholeList ? clashOfLists : clashOfAdditions;
  // Instances share one text, and so one finding.
  const reported = new Set<string>();
  for (const [index, later] of node.taintWriters.entries()) {
    const place = spanKey(later.at.span);
    if (reported.has(place)) continue;
    const earlier = node.taintWriters.slice(0, index).find((one) => clashOf(one, later));
    if (!earlier) continue;
    reported.add(place);
    const isTwin = earlier.address === later.address;
    const both = isTwin ? `Two instances of ${later.address}` : `${earlier.address} and ${later.address}`;
    const way = setsWholeList ? "Put" : `Use provider ${WHOLE_TAINT_LIST_SINCE} or later, and put`;
    const hasOtherManager = haveOwnManagers(earlier, later);
    const title = hasOtherManager
      ? "Merge into one resource, with force and a removed block (needs Terraform 1.7)"
      : "Merge into one resource (the taints may be missing until a second apply)";
    yield {
      at: later.at,
      message: `${both} both taint the node ${node.name}, so with ${showProvider(node.provider)} ${clashOf(earlier, later) ?? ""}. ${way} all its taints in one resource.`,
      related: beside(earlier, node),
      fixes: setsWholeList ? [unsafeFix(title, later.mergeInto(earlier, hasOtherManager))] : [],
    };
  }
}

const CONFLICT = "every apply fails with a conflict between their field managers";

function clashOfLists(earlier: TaintWriter, later: TaintWriter): string | undefined {
  if (!differ(earlier, later)) return undefined;
  if (haveOwnManagers(earlier, later) && [earlier, later].some(({ forces }) => forces === false)) return CONFLICT;
  if (earlier.ignoresChanges || later.ignoresChanges)
    return "the taints of one are lost, which ignore_changes only hides";
  const isSwap =
    (earlier.manager !== undefined && earlier.manager === later.manager) || (earlier.forces && later.forces);
  return `every apply replaces the taints of one with the other's${isSwap ? "" : ", or fails with a conflict"}`;
}

/** Before 2.20, where each reads the list and writes it back with its own taint added. */
function clashOfAdditions(earlier: TaintWriter, later: TaintWriter): string | undefined {
  if (earlier.entries.some((one) => later.entries.some((other) => compare(one, other) === "same")))
    return "the apply of the second fails, as the node has that taint already";
  if (haveOwnManagers(earlier, later) && earlier.forces === false && later.forces === false) return CONFLICT;
  return later.races(earlier) ? "an apply writes both at once and may lose one" : undefined;
}

function haveOwnManagers(one: NodeWriter, other: NodeWriter): boolean {
  return one.manager !== undefined && other.manager !== undefined && one.manager !== other.manager;
}

/** Whether two lists are known not to be the same. Order counts. */
function differ(one: TaintWriter, other: TaintWriter): boolean {
  const lacks = (whole: TaintWriter, { entries }: TaintWriter): boolean =>
    whole.isComplete && entries.some((entry) => whole.entries.every((own) => compare(own, entry) === "different"));
  if (!one.isComplete || !other.isComplete) return lacks(one, other) || lacks(other, one);
  const differsAt = (entry: Entry, index: number): boolean =>
    compare(entry, other.entries[index] ?? entry) === "different";
  return one.entries.length !== other.entries.length || one.entries.some(differsAt);
}

function compare(one: Entry, other: Entry): "same" | "different" | undefined {
  const pairs = (["key", "value", "effect"] as const).map((role) => [one[role].text, other[role].text]);
  const known = pairs.filter((pair) => !pair.includes(undefined));
  if (known.some(([a, b]) => a !== b)) return "different";
  return known.length === pairs.length ? "same" : undefined;
}

function sharedManager({ address, at, manager }: TaintWriter, node: ManagedNode): Problem | undefined {
  const other = node.others.find((writer) => writer.manager === manager);
  if (manager === undefined || !other) return undefined;
  const own = `${manager}-taints`;
  // Those that share the list have to go on sharing a manager.
  const sharers = node.taintWriters.filter((writer) => writer.manager === manager);
  const patches = uniqueBy(sharers, (writer) => spanKey(writer.at.span)).map((writer) => writer.setManager(own));
  return {
    at,
    message: `${address} and ${other.address} write to the node ${node.name} as the same field manager, ${quote(manager)}, so with ${showProvider(node.provider)} every apply of one erases what the other wrote. Give the taints a field_manager of their own.`,
    related: beside(other, node),
    fixes: [unsafeFix(`Set field_manager to ${quote(own)}`, ...patches)],
  };
}

function beside({ at, address }: NodeWriter, { provider }: ManagedNode): Related[] {
  return [{ at: at.span, message: `${address} writes to the same node.` }, ...(at.trail ?? []), ...provider.evidence];
}

/** For a taint that a cloud adds to a pool. */
function poolProblem({ at, cause, added, platform, provider, exemption, listing }: DriftingPool): Problem {
  const { taint, endsIn, canBeListed } = added;
  const reader = provider
    ? showProvider({ ...provider, version: String(major(provider.version)) }, provider.name)
    : "the provider";
  const outcome = added.onChange === "replace" ? "apply destroys and recreates the pool" : "plan tries to remove it";
  const source = { at: cause.span, message: `This setting makes ${platform} add the taint.` };
  const ways = [
    ...(canBeListed ? ["list it with the pool's taints"] : []),
    ...(endsIn === undefined ? [] : [`use provider ${endsIn} or later`]),
    ...(exemption ? [exempting(exemption)] : []),
  ];
  return {
    at,
    message: `${platform} adds the taint ${quote(taint)} to ${added.pool}, and ${reader} reads it back, so every ${outcome}. ${anyWay(ways)}`,
    related: [source, ...(provider?.evidence ?? [])],
    fixes: [
      unsafeFix(`List the taint that ${platform} adds`, listing),
      provider && endsIn !== undefined ? raiseFix(provider, endsIn, provider.name) : undefined,
      exemption && exemptionFix(exemption),
    ],
  };
}
