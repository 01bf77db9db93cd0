import { MarkupKind, type MarkupContent } from "vscode-languageserver";
import { withoutControls } from "../base/display";
import type { Span } from "../base/span";
import { spanName, type Inline, type Line, type Prose } from "../ide/prose";
import type { Workspace } from "../project/workspace";
import type { Client } from "./client";

/** What could open emphasis, a link, a tag, an entity, a formula or a bare address. */
const ACTIVE = /[\\`*_[\]<>&~|$@]|:(?=\/)|(?<=www)\./gi;
const LONGEST_CODE = 200;

/** Prints prose for a client. Whatever came from a file stays text, and secrets are masked. */
export class Markup {
  private readonly isMarkdown: boolean;

  /** `formats` are the client's, the best first. */
  constructor(
    private readonly workspace: Workspace,
    private readonly client: Pick<Client, "uriOf">,
    formats: readonly MarkupKind[] | undefined,
  ) {
    this.isMarkdown = formats?.[0] === MarkupKind.Markdown;
  }

  /** Places are named from the scope of the file `near`. */
  print(sections: readonly Prose[], near: string): MarkupContent {
    const printLine = (line: Line): string => line.map((part) => this.inline(part, near)).join("");
    const texts = sections.map((paragraphs) =>
      paragraphs
        .map(({ line, items = [] }) => [printLine(line), ...items.map((item) => `- ${printLine(item)}`)].join("\n"))
        .join("\n\n"),
    );
    return { kind: this.isMarkdown ? MarkupKind.Markdown : MarkupKind.PlainText, value: texts.join("\n\n---\n\n") };
  }

  private inline(part: Inline, near: string): string {
    const { mask } = this.workspace;
    if (typeof part === "string") return this.text(mask.prose(part));
    return "code" in part ? this.code(mask.data(part.code)) : this.link(part.place, near);
  }

  private text(text: string): string {
    return this.isMarkdown ? oneLine(text).replace(ACTIVE, "\\$&") : oneLine(text);
  }

  private code(whole: string): string {
    const text = oneLine(whole.length > LONGEST_CODE ? `${whole.slice(0, LONGEST_CODE)}…` : whole);
    if (!this.isMarkdown) return text;
    const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
    const [fence, space] = ["`".repeat(longest + 1), longest > 0 || text === "" ? " " : ""];
    return fence + space + text + space + fence;
  }

  private link(at: Span, near: string): string {
    const name = this.text(spanName(this.workspace, at, near));
    if (!this.isMarkdown || !this.workspace.scopes.of(near).canShow(at.file)) return name;
    const target = this.client
      .uriOf(at.file)
      .replace(/[()<>&\\\s]/g, (sign) => Buffer.from(sign).toString("hex").replace(/../g, "%$&"));
    return `[${name}](${target}#L${this.workspace.rangeOf(at).start.line + 1})`;
  }
}

function oneLine(text: string): string {
  return withoutControls(text.replace(/[\t\n\r]/g, " "));
}
