// Carries out an `Edit` in YAML or JSON text.
import type { Edit, Patch, Syntax } from "../../../base/edit";
import { sliceSource, type Source } from "../../../base/source";
import { contains, type Span, type Splice } from "../../../base/span";
import type { YamlDocument, YamlEntry, YamlNode } from "../tree";
import { addYamlEntries, removeYamlEntry, setValue } from "./entries";
import { hoist, join, merge, move, split, unquote, unwrap, wrap } from "./nesting";
import { fragmentsOf, printString } from "./print";

/** A value, or with `field` a whole field, as it is written in YAML or JSON. */
export class YamlSyntax implements Syntax {
  constructor(
    readonly document: YamlDocument,
    readonly node: YamlNode,
    readonly field?: YamlEntry,
  ) {}

  write(edit: Edit): Patch | undefined {
    const { document: document, node } = this;
    // A corrected spelling is right for the users of an alias too. Any other edit of aliased text is risky.
    const respells = edit.op === "rename" || (edit.op === "set" && node.kind === "scalar" && !node.anchored);
    const into = "into" in edit ? this.nodeOf(edit.into) : undefined;
    const isShared = !respells && (document.isShared(node) || document.isShared(into));
    return document.patch(
      this.splices(edit, into),
      isShared || (edit.op === "remove" && !this.isInSameList(edit.twin)),
    );
  }

  stringSource(): Source | undefined {
    const node = this.node.kind === "alias" ? this.node.target : this.node;
    return node.kind === "scalar" && node.tag === undefined
      ? sliceSource(this.document.source, node.start, node.end)
      : undefined;
  }

  /**
   * A duplicate is safe to remove only if its twin is in this list: one from elsewhere may not be there for every user.
   */
  private isInSameList(twin: Span | undefined): boolean {
    const list = this.node.holder?.parent;
    return !twin || !list || contains(this.document.source.locate(list.start, list.end), twin);
  }

  private splices(edit: Edit, into: YamlNode | undefined): Splice[] | undefined {
    const { document: document, node, field } = this;
    switch (edit.op) {
      case "set":
        return setValue(document, node, edit.to);
      case "remove":
        return node.holder && removeYamlEntry(document, node.holder);
      case "rename": {
        const key = field?.key;
        const value = edit.value === undefined ? [] : setValue(document, node, edit.value);
        if (key?.kind !== "scalar" || !value) return undefined;
        return [{ start: key.start, end: key.end, text: printString(edit.name, document.layout, key.style) }, ...value];
      }
      case "add-field":
        return addYamlEntries(document, node, "map", fragmentsOf({ [edit.name]: edit.value }, document.layout));
      case "append":
        return addYamlEntries(document, node, "list", fragmentsOf(edit.entries, document.layout));
      case "wrap":
        return wrap(document, node);
      case "unwrap":
        return unwrap(document, node);
      case "unquote":
        return unquote(document, node);
      case "move":
        return field && into && move(document, field, into, edit.path);
      case "merge":
        return field && into && merge(document, field, into);
      case "join":
        return node.holder && join(document, node.holder, edit.count);
      case "split":
        return field && split(document, field);
      case "hoist":
        return field && hoist(document, field);
    }
  }

  /** Text moves only within its document. */
  private nodeOf(other: Syntax): YamlNode | undefined {
    return other instanceof YamlSyntax && other.document === this.document ? other.node : undefined;
  }
}
