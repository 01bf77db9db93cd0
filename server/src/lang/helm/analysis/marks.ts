// What the text of a template tells of its parts, before any is evaluated.
import type { Action, TemplateNode } from "../syntax/ast";

export interface Traits {
  /** It has, prints or reads a list. */
  lists: boolean;
  /** It decides which object is printed. */
  structure: boolean;
  /** It changes a map that others may read. */
  effects: boolean;
}

/** What is known of the body of one template or define. */
export interface Marks {
  traits: Readonly<Traits>;
  /** The nodes whose conditions are worth trying the other way. */
  readonly relevant: Set<TemplateNode>;
  /** The actions that decide where other text is printed, and the texts that are in a list. */
  readonly needed: Set<TemplateNode>;
  /** The actions outside any list that print a define just as it comes, and that define. */
  readonly inlined: Map<Action | undefined, readonly TemplateNode[]>;
  /** The greatest column of any list's key. That of a key which an action prints is not known. */
  deepest: number;
  deepestSpec: number;
  shortcut: Shortcut | undefined;
  sections: readonly (readonly TemplateNode[])[] | undefined;
}

/** What to run in place of the body of a template, and of each branch that it still has. */
export type Shortcut = ReadonlyMap<readonly TemplateNode[], readonly TemplateNode[]>;
