/** Applies TypeScript's experimental decorators: those of the parameters first, and each list from its end. */
type Decorator = (target: unknown, key?: PropertyKey, detail?: unknown) => unknown;
type Lists = readonly (readonly Decorator[])[];

function decorateParameters(target: unknown, key: PropertyKey | undefined, lists: Lists): void {
  for (let index = lists.length - 1; index >= 0; index--)
    for (const decorate of lists[index].toReversed()) decorate(target, key, index);
}

export function decorateClass(
  target: unknown,
  decorators: readonly Decorator[],
  parameters: Lists,
): unknown {
  decorateParameters(target, undefined, parameters);
  return decorators.reduceRight((current, decorate) => decorate(current) || current, target);
}

export function decorateMember(
  target: object,
  key: PropertyKey,
  kind: "field" | "method",
  decorators: readonly Decorator[],
  parameters: Lists,
): void {
  const first: unknown =
    kind === "method" ? Object.getOwnPropertyDescriptor(target, key) : undefined;
  decorateParameters(target, key, parameters);
  const descriptor = decorators.reduceRight(
    (current, decorate) => decorate(target, key, current) || current,
    first,
  );
  if (descriptor) Object.defineProperty(target, key, descriptor);
}
