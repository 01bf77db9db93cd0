import type { Edit, Patch, Syntax } from "../../base/edit";
import { sliceSource, type Source } from "../../base/source";
import { contains, type Span, type Splice } from "../../base/span";
import { addYamlEntries, removeYamlEntry, setValue } from "./entries";
import type { Page } from "./page";
import { fragmentsOf, printString } from "./print";
import { hoist, join, merge, move, split, unquote, unwrap, wrap } from "./reshape";
import type { YamlEntry, YamlNode } from "./tree";

/** A value, or with `field` a whole field, as it is written in YAML or JSON. */
export class YamlSyntax implements Syntax {
  constructor(
    readonly page: Page,
    readonly node: YamlNode,
    readonly field?: YamlEntry,
  ) {}

  write(edit: Edit): Patch | undefined {
    const { page, node } = this;
    // Whoever uses a whole entry through an alias wants its spelling corrected too.
    const respells = edit.op === "rename" || (edit.op === "set" && node.kind === "scalar" && !node.anchored);
    const into = "into" in edit ? this.nodeOf(edit.into) : undefined;
    const isShared = !respells && (page.isShared(node) || page.isShared(into));
    return page.patch(this.splices(edit, into), isShared || (edit.op === "remove" && !this.isBeside(edit.twin)));
  }

  stringSource(): Source | undefined {
    const node = this.node.kind === "alias" ? this.node.target : this.node;
    return node.kind === "scalar" && node.tag === undefined
      ? sliceSource(this.page.source, node.start, node.end)
      : undefined;
  }

  /** An entry from elsewhere may not be there for every user of this list. */
  private isBeside(twin: Span | undefined): boolean {
    const list = this.node.holder?.parent;
    return !twin || !list || contains(this.page.source.locate(list.start, list.end), twin);
  }

  private splices(edit: Edit, into: YamlNode | undefined): Splice[] | undefined {
    const { page, node, field } = this;
    switch (edit.op) {
      case "set":
        return setValue(page, node, edit.to);
      case "remove":
        return node.holder && removeYamlEntry(page, node.holder);
      case "rename": {
        const key = field?.key;
        const value = edit.value === undefined ? [] : setValue(page, node, edit.value);
        if (key?.kind !== "scalar" || !value) return undefined;
        return [{ start: key.start, end: key.end, text: printString(edit.name, page.layout, key.style) }, ...value];
      }
      case "add-field":
        return addYamlEntries(page, node, "map", fragmentsOf({ [edit.name]: edit.value }, page.layout));
      case "append":
        return addYamlEntries(page, node, "list", fragmentsOf(edit.entries, page.layout));
      case "wrap":
        return wrap(page, node);
      case "unwrap":
        return unwrap(page, node);
      case "unquote":
        return unquote(page, node);
      case "move":
        return field && into && move(page, field, into, edit.path);
      case "merge":
        return field && into && merge(page, field, into);
      case "join":
        return node.holder && join(page, node.holder, edit.count);
      case "split":
        return field && split(page, field);
      case "hoist":
        return field && hoist(page, field);
    }
  }

  /** Text moves only within its document. */
  private nodeOf(other: Syntax): YamlNode | undefined {
    return other instanceof YamlSyntax && other.page === this.page ? other.node : undefined;
  }
}
