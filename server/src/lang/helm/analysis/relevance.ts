// Finds the parts of a chart's templates that can bear on a list, without running them.
import { Action, type Nodes } from "../syntax/ast";
import { Marks, type PrunedTemplate } from "./marks";
import { prune } from "./pruning";
import { scanBody } from "./scan";
import { sectionsOf } from "./sections";
import { extendSlice } from "./slice";
import { writesOf } from "./writes";

/** With more relevant nodes than this, a template is worth cutting into sections. One list has two or three. */
const MOST_IN_ONE = 24;

/** The latest marks of each body. A library's defines are the same for every chart that uses it, and after most edits. */
const SHARED = new WeakMap<Nodes, Marks>();

/** It only saves work and steers the search for branches: every verdict comes from evaluation. */
export class Relevance {
  private readonly marks = new WeakMap<Nodes, Marks>();
  /** The bodies that are being scanned, the outermost first. */
  private readonly open: Nodes[] = [];
  /** The defines that have been found to include each other, and the place in `open` of the first of them. */
  private cycle?: { start: number; readonly members: Nodes[] };

  constructor(
    private readonly mentionsList: (text: string) => boolean,
    private readonly findDefine: (name: string) => Nodes | undefined,
  ) {}

  /** Whether a template or define may print a list. */
  hasLists(body: Nodes): boolean {
    return this.marksOf(body).traits.lists;
  }

  prunedBody(body: Nodes): PrunedTemplate {
    const marks = this.marksOf(body);
    return (marks.pruned ??= prune(marks));
  }

  /** Whether an action is in a template or define that deals with a list, and not in a helper for any value. */
  isListSpecific({ enclosingBody }: Action): boolean {
    return this.hasLists(enclosingBody);
  }

  /** The parts of a template that can be rendered one by one. */
  sectionsIn(body: Nodes): readonly Nodes[] {
    const changesMaps = (section: Nodes): boolean => writesOf(this.marksOf(section)).size > 0;
    return (this.marksOf(body).sections ??= sectionsOf(body, changesMaps) ?? [body]);
  }

  /** Whether a template has so many lists that it is worth cutting. */
  isLong(body: Nodes): boolean {
    return this.marksOf(body).relevant.size > MOST_IN_ONE;
  }

  marksOf(body: Nodes): Marks {
    const known = this.marks.get(body);
    if (known) {
      if (this.open.length > 0) this.noteCycle(body);
      return known;
    }
    this.marks.set(body, new Marks(body));
    const depth = this.open.push(body) - 1;
    const shared = SHARED.get(body);
    const marks = shared && this.isCurrent(shared) ? shared : this.scan(body);
    this.marks.set(body, marks);
    this.open.pop();
    const { cycle } = this;
    if (!cycle || cycle.start > depth || !leadsInto(marks, [...cycle.members, ...this.open, body])) {
      SHARED.set(body, marks);
      return marks;
    }
    cycle.members.push(body);
    return cycle.start === depth ? this.closeCycle(cycle.members, marks) : marks;
  }

  private readonly marksOfDefine = (name: string): Marks | undefined => {
    const define = this.findDefine(name);
    return define && this.marksOf(define);
  };

  private scan(body: Nodes): Marks {
    const marks = scanBody(body, this.mentionsList, this.marksOfDefine);
    extendSlice(marks);
    return marks;
  }

  private isCurrent({ body, defines }: Marks): boolean {
    for (const [name, used] of defines) {
      const found = this.marksOfDefine(name);
      if (found !== used && !(found?.body === body && used?.body === body)) return false;
    }
    return true;
  }

  private noteCycle(body: Nodes): void {
    const start = this.open.indexOf(body);
    if (start < 0 || start === this.open.length - 1) return;
    this.cycle ??= { start, members: [] };
    this.cycle.start = Math.min(this.cycle.start, start);
  }

  /** Each member may do what the first does. They are scanned again with that, so it does not matter which came first. */
  private closeCycle(members: readonly Nodes[], first: Marks): Marks {
    this.cycle = undefined;
    for (const body of members) this.marksOf(body).traits.add(first.traits);
    for (const marks of members.map((body) => this.scan(body))) this.marks.set(marks.body, marks);
    return this.marksOf(first.body);
  }
}

function leadsInto({ body, defines }: Marks, bodies: readonly Nodes[]): boolean {
  return [...defines.values()].some((used) => used !== undefined && used.body !== body && bodies.includes(used.body));
}
