import type { Element } from "../../terraform/evaluate/collections";
import type { Scope } from "../../terraform/evaluate/scope";
import { expandResource } from "../../terraform/modules/expansion";
import { type Configuration, ModuleInstance } from "../../terraform/modules/instance";
import type { Module } from "../../terraform/modules/module";
import type { Block } from "../../terraform/syntax/ast";
import type { NotChecked } from "../../values/limits";
import type { Project } from "../route";
import { leadsTo } from "./module-graph";
import type { ProviderVersions } from "./provider-versions";

/** One instance of a resource or of a module call. */
export interface Planned {
  readonly block: Block;
  readonly module: ModuleInstance;
  /** Undefined if `count` or `for_each` switches it, or its module, off. */
  readonly scope: Scope | undefined;
  /** What `count` or `for_each` made it from. */
  readonly element?: Element;
  /** Whether it is known to exist. One instance stands for those of a collection that is unknown. */
  readonly isCertain: boolean;
}

interface PlannedModule {
  readonly instance: ModuleInstance;
  readonly isLive: boolean;
  readonly isCertain: boolean;
}

/** What a root module would create. Only the blocks that are asked for are expanded. */
export class Plan {
  /** The local charts that it installs with a list. */
  readonly charts = new Set<string>();
  /** What a receiver could not read. */
  readonly skipped: NotChecked[] = [];
  private readonly modules: PlannedModule[] = [];
  private readonly switchedOff = new Set<Module>();

  constructor(
    readonly project: Project,
    readonly versions: ProviderVersions,
    private readonly configuration: Configuration,
  ) {}

  get root(): string {
    return this.configuration.root;
  }

  /** Adds a module and those below it. Throws `NotChecked` at a limit, and keeps what it has by then. */
  add(instance: ModuleInstance, isLive = true, isCertain = true): void {
    this.modules.push({ instance, isLive, isCertain });
    for (const call of instance.module.blocks("module")) {
      const module = instance.moduleOf(call);
      if (!module || !leadsTo("receiver", module.folder, this.project)) continue;
      const children = isLive ? instance.instancesOf(call) : [];
      for (const child of children) this.add(child, true, isCertain && child.isCertain);
      if (children.length > 0 || this.switchedOff.has(module)) continue;
      this.switchedOff.add(module);
      this.add(
        new ModuleInstance(module, this.configuration, { assignments: undefined, key: instance.keyOf(call) }),
        false,
        false,
      );
    }
  }

  /** The root's come first, and those of one module in the order written. Throws `NotChecked` at a limit. */
  *instances(
    type: "resource" | "module",
    isWanted: (block: Block, module: ModuleInstance) => boolean,
  ): Iterable<Planned> {
    for (const { instance: module, isLive, isCertain } of this.modules) {
      for (const block of module.module.blocks(type).filter((each) => isWanted(each, module))) {
        const instances = isLive ? expandResource(block, module.scope).instances : [];
        for (const { scope, element, standsIn } of instances)
          yield { block, module, scope, element, isCertain: isCertain && !standsIn };
        if (instances.length === 0) yield { block, module, scope: undefined, isCertain: false };
      }
    }
  }
}
