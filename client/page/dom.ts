import { withoutControls } from "../../server/src/base/display";

export type Child = Node | string;

export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}.`);
  return found;
}

/** A string among the children becomes text: never markup, and never a control that reverses the words around it. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(typeof child === "string" ? withoutControls(child) : child);
  return made;
}

export function button(text: string, act: () => void, label?: string): HTMLElement {
  const made = element("button", "", text);
  made.ariaLabel = label === undefined ? null : withoutControls(label);
  made.addEventListener("click", act);
  return made;
}

/** Plain text if it leads nowhere. Not a button, which could not break across lines. */
export function link(text: string, place: number | undefined, open: (place: number) => void): Child {
  if (place === undefined) return text;
  const made = element("span", "place", text);
  made.role = "link";
  made.tabIndex = 0;
  made.addEventListener("click", () => open(place));
  made.addEventListener("keydown", ({ key }) => key === "Enter" && open(place));
  return made;
}

/** For the eye only. The words beside it say the same. */
export function symbol(text: string): HTMLElement {
  const made = element("span", "symbol", text);
  made.ariaHidden = "true";
  return made;
}

/** Hidden while it has no text. Unchanged text is left alone, or a screen reader would say it again. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
  target.hidden = text === "";
}

/** Replaces the children. If one had the focus, whatever takes its turn in the order of tabs gets it. */
export function redraw(target: HTMLElement, children: readonly Child[]): void {
  const stops = (): HTMLElement[] => [...target.querySelectorAll<HTMLElement>("button, summary, [tabindex]")];
  const [turn, { scrollTop }] = [stops().findIndex((stop) => stop === document.activeElement), target];
  target.replaceChildren(...children);
  target.scrollTop = scrollTop;
  // Out of sight of the user, `focus` would take the keyboard from the text editor.
  if (turn >= 0 && document.hasFocus()) (stops()[turn] ?? stops().at(-1))?.focus({ preventScroll: true });
}
