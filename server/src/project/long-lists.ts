// The files that are Lists in kubectl's layout, and can be read a part at a time.
import { attempt, LIMITS, NotChecked, orUndefined } from "../base/limits";
import { fileSource } from "../base/source";
import { archiveOf, type ListParts } from "../builds/project";
import { LongList, type LongText, type Passage } from "../lang/yaml/long-list";
import type { Cache } from "./cache";

export class LongLists {
  constructor(
    private readonly cache: Cache,
    private readonly read: (file: string) => string | undefined,
    private readonly openLong: (file: string) => LongText | undefined,
  ) {}

  partsOf(file: string): ListParts | undefined {
    const list = this.listIn(file);
    if (!list) return undefined;
    const text = orUndefined(() => this.read(file));
    const whole = text === undefined ? { ...fileSource(file, ""), change: () => undefined } : fileSource(file, text);
    return { count: list.length, read: (part) => list.sourceOf(part, this.itemsOf(file, part), whole) };
  }

  /** For a file that is too large to read whole. Undefined for any other. */
  passageAt(file: string, offset: number): Passage | undefined {
    if (!(attempt(() => this.read(file)) instanceof NotChecked)) return undefined;
    return orUndefined(() => this.listIn(file)?.passageAt(offset, (part) => this.itemsOf(file, part)));
  }

  private listIn(file: string): LongList | undefined {
    const table = this.cache.table("long-list");
    const list = this.cache.get(table, file, () =>
      orUndefined(() => {
        const whole = this.wholeOf(file);
        return whole && LongList.split(whole, LIMITS.fileBytes);
      }),
    );
    // It is small, and making it goes over the whole file.
    if (list) this.cache.keep(table, file);
    return list;
  }

  private wholeOf(file: string): LongText | undefined {
    const text = attempt(() => this.read(file));
    if (text instanceof NotChecked)
      return text.limit === "size" && archiveOf(file) === undefined ? this.openLong(file) : undefined;
    const slice = (start: number, end: number): string => this.read(file)?.slice(start, end) ?? "";
    return text === undefined ? undefined : { size: text.length, raw: slice, text: slice };
  }

  private itemsOf(file: string, part: number): string {
    const load = (): string => this.listIn(file)?.itemsOf(part) ?? "";
    return this.cache.get(this.cache.table("list-items"), `${file}:${part}`, load, "content");
  }
}
