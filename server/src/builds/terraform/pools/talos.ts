// The patches that Terraform's Talos provider gives to a worker.
import { groupBy } from "../../../base/collections";
import { stringOf } from "../../../base/pieces";
import { isPartial, type Value } from "../../../base/value";
import { TALOS_APPLY, TALOS_CONFIGURATION } from "../../../catalog/terraform/nodes";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import type { Block, Expression } from "../../../lang/hcl/syntax/ast";
import { attributeOf, labelOf, stepsOf } from "../../../lang/hcl/syntax/walk";
import { sitesOfObject } from "../../../model/objects/lists";
import { lostInPatches } from "../../../model/pools/talos-patches";
import type { Site } from "../../../model/site";
import { argumentOf, givenArgument, isLive, type LiveInstance } from "../arguments";
import type { Plan, PlannedObject } from "../plan";

const isConfiguration = (block: Block): boolean => labelOf(block) === TALOS_CONFIGURATION;

/** A machine gets the patches of the data source, and then those of the resource that applies it. */
export function readTalosPatches(plan: Plan): PlannedObject[] {
  const configurations = [...plan.instances("data", isConfiguration)].filter(isLive);
  const applies = configurations.length > 0 ? plan.resources([TALOS_APPLY]).filter(isLive) : [];
  return [...groupBy(configurations, ({ module }) => module).values()].flatMap((inModule) =>
    [...groupBy(inModule, ({ block }) => block)].flatMap(([block, instances]) => {
      const own = applies.filter(
        (apply) => apply.module === instances[0]?.module && inputOf(apply) === labelOf(block, 1),
      );
      // Which of several instances a resource applies is not followed.
      const isPaired = own.length > 0 && instances.length === 1;
      const others = isPaired ? [] : own.flatMap(patchesOf);
      return instances.flatMap((instance) =>
        (isPaired ? own : [instance]).map((resource) => ({
          resource,
          sites: () => sitesOf(instance, [...new Set([instance, resource])].flatMap(patchesOf), others, plan),
        })),
      );
    }),
  );
}

/** The name of the data source that a resource applies. */
function inputOf({ block }: LiveInstance): string | undefined {
  const nameIn = (expression: Expression | undefined): string | undefined => {
    if (expression?.kind !== "access") return undefined;
    const [root, type, name] = stepsOf(expression) ?? [];
    return root === "data" && type === TALOS_CONFIGURATION ? name : nameIn(expression.of);
  };
  return nameIn(attributeOf(block, "machine_configuration_input")?.value);
}

/** An unknown value stands for those that cannot be seen. */
function patchesOf(instance: LiveInstance): readonly Value[] {
  const patches = givenArgument(instance, "config_patches");
  if (!patches) return [];
  return patches.kind === "list" && !isPartial(patches) ? patches.items : [{ kind: "unknown", origin: patches.origin }];
}

/** The machine may get the `others` too. Only a patch that names taints is parsed. */
function sitesOf(configuration: LiveInstance, patches: readonly Value[], others: readonly Value[], plan: Plan): Site[] {
  const mayTaint = (patch: Value): boolean => {
    const pieces = piecesOf(patch);
    return (
      pieces.every(({ hole }) => hole) || pieces.some(({ hole }) => hole === "gap") || /taint/i.test(stringOf(pieces))
    );
  };
  const documents = patches
    .filter(mayTaint)
    .flatMap((patch) => configuration.scope.reader.documents(patch, { isTentative: true }) ?? [undefined]);
  const lost = others.some(mayTaint) ? [] : lostInPatches(argumentOf(configuration, "machine_type"), documents);
  return [
    ...documents.flatMap((document) => (document ? sitesOfObject(document, plan.project.settings) : [])),
    ...lost,
  ];
}
