/** Wakes a sleeping loop. A ring while the loop is awake is kept, so that none is lost. */
export class Doorbell {
  hasRung = false;
  private answer: (() => void) | undefined;

  readonly ring = (): void => {
    this.hasRung = true;
    this.answer?.();
  };

  async wait(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      // By way of the event loop, so that streams and signals get their turn however often it rings.
      this.answer = () => setImmediate(resolve);
      if (this.hasRung) this.answer();
      else timer = setTimeout(resolve, Math.max(1, ms));
    });
    clearTimeout(timer);
    this.answer = undefined;
    this.hasRung = false;
  }
}
