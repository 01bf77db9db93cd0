// What an edit has changed in a module: the parts that read differently, and where the text of the others has gone.
import { getOrSet, groupBy } from "../../../base/collections";
import { isDeepEqual } from "../../../base/equal";
import { memoizeByIdentity } from "../../../base/memoize";
import { OffsetMap } from "../../../base/offset-map";
import type { Span } from "../../../base/span";
import { References } from "../evaluate/references";
import type { Block, HclFile, HclNode, Item } from "../syntax/ast";
import { ITEMS, partOf, Reads, TEXT, unnoted, VALUE, type BlockTest, type Search } from "../syntax/reads";
import { childrenOf, spanOf, textOf } from "../syntax/walk";
import { allOf, localKey, Module } from "./module";

/** A top-level block before and after the edit. One is absent if the block has come or gone. */
interface BlockChange {
  readonly type: string;
  readonly before?: Block;
  readonly after?: Block;
}

/** Text between the parts of these means nothing. Any other expression is compared by its text. */
const SPACED = new Set(["tuple", "object", "property", "call", "for", "conditional", "operation", "parentheses"]);

/** Undefined if the edit is of a sort that is taken to change everything, such as one that puts blocks in another order. */
export function changesBetween(before: Module, after: Module): ModuleChanges | undefined {
  const edited = before.allFiles.filter((file) => !after.allFiles.includes(file));
  const isPlain = ({ overrides }: Module): boolean => overrides.length === 0;
  if (edited.length > 0 && !(isPlain(before) && isPlain(after) && edited.every(({ isJson }) => !isJson)))
    return undefined;
  const shared = (one: Module, other: Module): string[] =>
    [...one.declared.keys()].filter((key) => other.declared.has(key));
  const filesOf = ({ allFiles, settings }: Module): string[] => [
    ...allFiles.map(({ source }) => source.locate(0, 0).file),
    ...settings.map((block) => spanOf(block).file),
  ];
  if (!isDeepEqual([shared(before, after), filesOf(before)], [shared(after, before), filesOf(after)])) return undefined;
  return unnoted(() => new ModuleChanges(before, after, edited));
}

export class ModuleChanges {
  /** The parts of the earlier module that read differently. */
  private readonly parts: number[] = [];
  private readonly blocks: BlockChange[] = [];
  private readonly offsets: ReadonlyMap<string, OffsetMap>;
  /** Many plans search with the same test. */
  private readonly blocksJudgedAnew = memoizeByIdentity<BlockTest, Map<BlockChange, boolean>>(() => new Map());

  constructor(
    private readonly before: Module,
    after: Module,
    edited: readonly HclFile[],
  ) {
    this.offsets = new Map(edited.map(({ source }) => [source.locate(0, 0).file, new OffsetMap()]));
    if (edited.length === 0) return;
    for (const [key, old, now] of pairsOf(before.declared, after.declared)) {
      const type = (old ?? now)?.type ?? "";
      if (old && now ? this.compare(old, now) : this.cameOrWent(old ?? now, key, allOf(type)))
        this.blocks.push({ type, before: old, after: now });
    }
    for (const [name, old, now] of pairsOf(before.locals, after.locals)) {
      if (old && now) this.compare(old, now);
      else this.cameOrWent(old ?? now, localKey(name), allOf("locals"));
    }
    before.settings.forEach((old, index) => this.compare(old, after.settings[index] ?? old));
    this.referencesChanged([...before.shadowed, ...after.shadowed]);
  }

  /** Whether work that read this of the earlier module might come out differently now, positions aside. */
  reach(reads: Reads): boolean {
    const findsOther = ({ type, isWanted }: Search): boolean =>
      this.blocks.some((change) => change.type === type && this.isJudgedAnew(change, isWanted));
    return this.parts.some((part) => reads.has(part)) || reads.searchesIn(this.before).some(findsOther);
  }

  /** Undefined for a span that starts or ends in text that has changed. */
  move(span: Span): Span | undefined {
    const offsets = this.offsets.get(span.file);
    return offsets ? offsets.move(span) : span;
  }

  private isJudgedAnew(change: BlockChange, test: BlockTest): boolean {
    const isPicked = (block: Block | undefined): boolean => block !== undefined && test(block);
    const judge = (): boolean => unnoted(() => isPicked(change.before) !== isPicked(change.after));
    return getOrSet(this.blocksJudgedAnew(test), change, judge);
  }

  private cameOrWent(item: Item | undefined, ...keys: readonly string[]): true {
    for (const key of keys) this.parts.push(partOf(this.before, key));
    this.referencesChanged(item ? [item] : []);
    return true;
  }

  private referencesChanged(items: readonly Item[]): void {
    for (const key of new References(items).keys()) this.parts.push(partOf(this.before, key));
  }

  /** Two items of one name. Returns whether their texts differ. */
  private compare(old: Item, now: Item): boolean {
    const offsets = this.offsets.get(spanOf(old).file);
    if (!offsets || !this.differInText(old, now, offsets)) return false;
    offsets.keep({ start: old.start, end: old.start + keyOf(old).length }, now.start);
    if (old.kind === "block" && now.kind === "block") {
      old.labels.forEach((label, index) => offsets.keep(label, now.labels[index]?.start ?? label.start));
      this.compareBodies(old, now);
    } else if (old.kind === "attribute" && now.kind === "attribute" && !this.isSame(old.value, now.value, offsets)) {
      this.parts.push(partOf(old, VALUE));
      this.referencesChanged([old, now]);
    }
    return true;
  }

  private compareBodies(old: Block, now: Block): void {
    const headersOf = (items: readonly Item[]): unknown[] =>
      items.map((item) => [keyOf(item), item.kind === "block" && item.labels.map(({ text }) => text)]);
    if (!isDeepEqual(headersOf(old.items), headersOf(now.items))) this.parts.push(partOf(old, ITEMS));
    const [olds, nows] = [groupBy(old.items, keyOf), groupBy(now.items, keyOf)];
    for (const key of new Set([...olds.keys(), ...nows.keys()])) {
      const [before, after] = [olds.get(key) ?? [], nows.get(key) ?? []];
      if (isDeepEqual(headersOf(before), headersOf(after)))
        before.forEach((item, index) => this.compare(item, after[index] ?? item));
      else {
        this.parts.push(partOf(old, key));
        this.referencesChanged([...before, ...after]);
      }
    }
  }

  /** Whether two expressions differ at most in the spaces and comments between their parts. */
  private isSame(old: HclNode, now: HclNode | undefined, offsets: OffsetMap): boolean {
    if (!now || !isDeepEqual(ownFieldsOf(old), ownFieldsOf(now))) return false;
    if (!this.differInText(old, now, offsets)) return true;
    // `"${a}"` is in parentheses as `(a)` is, and `%{ if }` is a conditional, but not in the same text.
    if (!SPACED.has(old.kind) || textOf(old)[0] !== textOf(now)[0]) return false;
    const [olds, nows] = [childrenOf(old), childrenOf(now)];
    return olds.length === nows.length && olds.every((child, index) => this.isSame(child, nows[index], offsets));
  }

  /** Also notes where the node has gone. */
  private differInText(old: HclNode, now: HclNode, offsets: OffsetMap): boolean {
    const differ = textOf(old) !== textOf(now);
    if (!differ) offsets.keep(old, now.start);
    else {
      offsets.keepEnds(old, now);
      this.parts.push(partOf(old, TEXT));
    }
    return differ;
  }
}

/** Namesakes in two files make no pair. */
function* pairsOf<T extends Item>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): Iterable<[string, T | undefined, T | undefined]> {
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(key), after.get(key)];
    if (old === now) continue;
    if (!old || !now || spanOf(old).file === spanOf(now).file) yield [key, old, now];
    else {
      yield [key, old, undefined];
      yield [key, undefined, now];
    }
  }
}

/** What `attributeOf` and `blocksOf` find it by. */
function keyOf(item: Item): string {
  return item.kind === "attribute" ? item.name : item.type;
}

/** Such as its kind, its operator and the names that it binds. */
function ownFieldsOf(node: HclNode): unknown[] {
  return Object.entries(node).filter(([name, part]) => typeof part !== "object" && name !== "start" && name !== "end");
}
