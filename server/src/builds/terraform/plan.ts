import { NotChecked } from "../../base/limits";
import type { Secrets } from "../../base/secrets";
import type { Provider } from "../../catalog/terraform/providers";
import type { Element } from "../../lang/hcl/evaluate/collections";
import type { HclScope } from "../../lang/hcl/evaluate/scope";
import { expandResource } from "../../lang/hcl/modules/expansion";
import { ModuleInstance, type Configuration } from "../../lang/hcl/modules/instance";
import type { Module } from "../../lang/hcl/modules/module";
import { providerOf } from "../../lang/hcl/modules/versions";
import type { Block } from "../../lang/hcl/syntax/ast";
import { labelOf, spanOf } from "../../lang/hcl/syntax/walk";
import { REFUSALS } from "../../model/refusals";
import type { Project } from "../project";
import type { ModuleFiles } from "./files/module-files";
import { leadsTo } from "./files/module-graph";
import type { ProviderVersions } from "./provider-versions";

/** One instance of a resource or of a module call. */
export interface Planned {
  readonly block: Block;
  readonly module: ModuleInstance;
  /** Undefined if `count` or `for_each` switches it, or its module, off. */
  readonly scope: HclScope | undefined;
  /** What `count` or `for_each` made it from. */
  readonly element?: Element;
  /** Whether it is known to exist. One instance stands for those of a collection that is unknown. */
  readonly isCertain: boolean;
  /** Whether its own `count` or `for_each` may make instances that we cannot see. */
  readonly hasUnknownSiblings?: boolean;
  /** The way from the root to its module. */
  readonly calls: readonly ModuleCall[];
}

export interface ModuleCall {
  readonly block: Block;
  readonly caller: ModuleInstance;
}

interface PlannedModule {
  readonly instance: ModuleInstance;
  readonly calls: readonly ModuleCall[];
  readonly isLive: boolean;
  readonly isCertain: boolean;
}

/** What a root module would create. Only the blocks that are asked for are expanded. */
export class Plan {
  /** The local charts that it installs with a list. */
  readonly charts = new Set<string>();
  /** What those read from their own git-ignored values. */
  readonly chartSecrets: Secrets[] = [];
  /** What a receiver could not read. */
  readonly skipped: NotChecked[] = [];
  private readonly modules: PlannedModule[] = [];
  private readonly switchedOff = new Set<Module>();
  private readonly results = new Map<unknown, unknown>();

  constructor(
    readonly project: Project,
    readonly versions: ProviderVersions,
    private readonly configuration: Configuration,
    private readonly files: readonly ModuleFiles[],
  ) {}

  get root(): string {
    return this.configuration.root;
  }

  /** Adds a module and those below it. Throws `NotChecked` at a limit, and keeps what it has by then. */
  add(instance: ModuleInstance, isLive = true, isCertain = true, calls: readonly ModuleCall[] = []): void {
    this.modules.push({ instance, calls, isLive, isCertain });
    for (const call of instance.module.blocks("module")) {
      const module = instance.moduleOf(call);
      if (!module && instance.closesCycle(call))
        this.skipped.push(new NotChecked(REFUSALS.moduleCycle, spanOf(call, call.labels[0])));
      if (!module || !leadsTo("receiver", module.folder, this.project)) continue;
      const children = isLive ? instance.instancesOf(call) : [];
      const way = [...calls, { block: call, caller: instance }];
      for (const child of children) this.add(child, true, isCertain && child.isCertain, way);
      if (children.length > 0 || this.switchedOff.has(module)) continue;
      this.switchedOff.add(module);
      const inputs = { assignments: undefined, key: instance.keyOf(call) };
      this.add(new ModuleInstance(module, this.configuration, inputs), false, false, way);
    }
  }

  /** For what several receivers read. */
  once<T>(read: (plan: Plan) => T): T {
    if (!this.results.has(read)) this.results.set(read, read(this));
    return this.results.get(read) as T;
  }

  liveModules(): ModuleInstance[] {
    return this.modules.flatMap(({ instance, isLive }) => (isLive ? instance : []));
  }

  /** The top-level blocks of a type in every module below the root, those that lead to no receiver too. */
  declarations(type: string): Block[] {
    return this.files.flatMap(({ module }) => module?.blocks(type) ?? []);
  }

  /** The instances of the resources of these types that belong to the provider. */
  resources(provider: Provider, isWanted: (type: string) => boolean): Iterable<Planned> {
    return this.instances(
      "resource",
      (block, { module }) => isWanted(labelOf(block)) && providerOf(block, module) === provider.address,
    );
  }

  /** The root's come first, and those of one module in the order written. Throws `NotChecked` at a limit. */
  *instances(
    type: "resource" | "data" | "module",
    isWanted: (block: Block, module: ModuleInstance) => boolean,
  ): Iterable<Planned> {
    for (const { instance: module, calls, isLive, isCertain } of this.modules) {
      for (const block of module.module.blocks(type).filter((each) => isWanted(each, module))) {
        const { instances = [], partial = false } = isLive ? expandResource(block, module.scope) : {};
        for (const { scope, element, isStandIn: standsIn } of instances)
          yield {
            block,
            module,
            calls,
            scope,
            element,
            isCertain: isCertain && !standsIn,
            hasUnknownSiblings: partial,
          };
        if (instances.length === 0) yield { block, module, calls, scope: undefined, isCertain: false };
      }
    }
  }
}
