/** Something that happens, and those who want to know. */
export class Signal<Detail = void> {
  private readonly listeners: ((detail: Detail) => void)[] = [];

  listen(listener: (detail: Detail) => void): void {
    this.listeners.push(listener);
  }

  raise(detail: Detail): void {
    for (const listener of this.listeners) listener(detail);
  }
}
