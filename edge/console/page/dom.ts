/// <reference lib="dom" />
import { visible } from "../visible.ts";

export function byId<Type extends Element = HTMLElement>(id: string): Type {
  return document.querySelector<Type>(`#${id}`)!;
}

/** An element whose string children are text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.map((child) => typeof child === "string" ? visible(child) : child));
  return made;
}

/** Writes only a change, so that a selection survives and a live region does not repeat itself. */
export function setText(target: Element, text: string): void {
  const shown = visible(text);
  if (target.textContent !== shown) target.textContent = shown;
}

export function onSubmit(formId: string, handle: () => void): void {
  byId(formId).onsubmit = (event) => {
    event.preventDefault();
    handle();
  };
}

/** Keeps one child of `parent` for each item. A child that stays keeps its focus, selection and open details. */
export class KeyedList<Item, Child extends Element = HTMLElement> {
  #children = new Map<string, Child>();

  constructor(
    private parent: Element,
    private keyOf: (item: Item) => string,
    private create: (item: Item) => Child,
    private update?: (child: Child, item: Item) => void,
  ) {}

  /** Returns whether any child was removed. */
  show(items: Item[]): boolean {
    const previous = this.#children;
    this.#children = new Map(items.map((item) => {
      const key = this.keyOf(item);
      const child = previous.get(key) ?? this.create(item);
      previous.delete(key);
      this.update?.(child, item);
      return [key, child];
    }));
    for (const child of previous.values()) child.remove();
    let next = this.parent.firstElementChild;
    for (const child of this.#children.values()) {
      if (child === next) next = child.nextElementSibling;
      else this.parent.insertBefore(child, next);
    }
    return previous.size > 0;
  }
}
