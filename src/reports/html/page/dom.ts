import { plain } from '../../../text/terminal.ts';

type Attributes = Record<string, string | number>;
export type Content = Node | string;

/** Strings become text nodes. Nothing on the page is ever parsed as markup. */
function filled<E extends Element>(element: E, attributes: Attributes, content: (Content | Content[])[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const item of content.flat()) element.append(typeof item === 'string' ? plain(item) : item);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...content: (Content | Content[])[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, content);
}

export function svg(tag: string, attributes: Attributes = {}, ...content: (Content | Content[])[]): SVGElement {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

export function button(label: string, press: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', press);
  return element;
}

/** However often the result is called, `work` runs once before the next frame. */
export function oncePerFrame(work: () => void): () => void {
  let frame = 0;
  return () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(work);
  };
}

export function clock(time: number): string {
  return new Date(time)
    .toISOString()
    .replace('T', ' ')
    .replace(/\.\d+Z$/, '');
}
