// The files that are Lists in kubectl's layout, and can be read a part at a time.
import { attempt, LIMITS, NotChecked, orUndefined } from "../base/limits";
import { fileSource, type Source } from "../base/source";
import { archiveOf, type ListParts } from "../builds/project";
import { LongList, type LongText, type Passage } from "../lang/yaml/long-list";
import type { Cache } from "./cache";

interface Opened {
  readonly list: LongList;
  /** Of the file. One that is too large to read whole cannot be edited. */
  readonly whole: Omit<Source, "text">;
}

export class LongLists {
  constructor(
    private readonly cache: Cache,
    private readonly read: (file: string) => string | undefined,
    private readonly openLong: (file: string) => LongText | undefined,
  ) {}

  partsOf(file: string): ListParts | undefined {
    const { list, whole } = this.open(file) ?? {};
    return (
      list && whole && { count: list.length, read: (part) => list.sourceOf(part, this.itemsOf(file, part), whole) }
    );
  }

  /** For a file that is too large to read whole. Undefined for any other. */
  passageAt(file: string, offset: number): Passage | undefined {
    if (!(attempt(() => this.read(file)) instanceof NotChecked)) return undefined;
    return orUndefined(() => this.open(file)?.list.passageAt(offset, (part) => this.itemsOf(file, part)));
  }

  private open(file: string): Opened | undefined {
    const table = this.cache.table("long-list");
    const opened = this.cache.get(table, file, () => orUndefined(() => this.split(file)));
    // Making it goes over the whole file.
    if (opened) this.cache.keep(table, file);
    return opened;
  }

  private split(file: string): Opened | undefined {
    const text = attempt(() => this.read(file));
    if (text === undefined) return undefined;
    if (typeof text === "string") {
      const slice = (start: number, end: number): string => text.slice(start, end);
      const list = LongList.split({ size: text.length, raw: slice, text: slice }, LIMITS.fileBytes);
      return list && { list, whole: fileSource(file, text) };
    }
    const long = text.limit === "size" && archiveOf(file) === undefined ? this.openLong(file) : undefined;
    const list = long && LongList.split(long, LIMITS.fileBytes);
    return list && { list, whole: { locate: fileSource(file, "").locate, change: () => undefined } };
  }

  private itemsOf(file: string, part: number): string {
    const load = (): string => this.open(file)?.list.itemsOf(part) ?? "";
    return this.cache.get(this.cache.table("list-items"), `${file}:${part}`, load, "content");
  }
}
