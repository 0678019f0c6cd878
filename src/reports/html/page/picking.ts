export const PICKABLE = { tabindex: 0, role: 'button' };

const pickableAt = (target: EventTarget | null): Element | null => (target as Element).closest('[data-pick]');

/** Tells of each step that the reader picks, by mouse, touch or keyboard, and whether they picked it within `home`. */
export function onPick(home: Element, pick: (id: string, isAtHome: boolean) => void): void {
  const take = (source: Element, isAtHome = home.contains(source)): void =>
    pick(source.getAttribute('data-pick') as string, isAtHome);
  let pressed: { source: Element; isAtHome: boolean } | undefined;
  let isTaken = false;
  document.addEventListener('pointerdown', ({ target, button }) => {
    const source = button === 0 && pickableAt(target);
    pressed = source ? { source, isAtHome: home.contains(source) } : undefined;
    isTaken = false;
  });
  // A browser sends no click to what was drawn again between the press and the release, as happens during Replay.
  document.addEventListener('pointerup', () => {
    isTaken = pressed !== undefined && !pressed.source.isConnected;
    if (pressed && isTaken) take(pressed.source, pressed.isAtHome);
    pressed = undefined;
  });
  document.addEventListener('click', ({ target, detail }) => {
    const source = pickableAt(target);
    if (source && !(isTaken && detail > 0)) take(source);
  });
  document.addEventListener('keydown', (event) => {
    const source = pickableAt(event.target);
    if (!(source instanceof SVGElement) || ![' ', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    take(source);
  });
}
