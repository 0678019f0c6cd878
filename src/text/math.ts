/** Shows text with LaTeX in it. For now every formula keeps its source. */
export function mathRenderer(_macros: string): (text: string) => string {
  return (text) => text;
}
