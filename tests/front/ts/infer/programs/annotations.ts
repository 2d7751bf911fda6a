// A wrong annotation changes nothing.
function add(left: number, right: number): number {
  return left + right;
}
console.log(
  add(1, 2),
  add("4" as any, 9),
  add([1] as any, {} as any),
  add(1n as any, 2n as any),
  add(null as any, true as any),
);

class Point {
  constructor(
    public x: number,
    public y: number,
  ) {}

  sum(): number {
    return this.x + this.y;
  }
}
const points: Point[] = [
  new Point(1, 2),
  new Point("a" as any, 0.5),
  { y: 1, x: 2, sum: () => "other" } as any,
];
console.log(points.map((point) => [point.sum(), point.x, point instanceof Point]));

function first(values: number[]): number {
  return values[0] * 2 + values.length;
}
console.log(
  first([4]),
  first("35" as any),
  first(new Int8Array([-3]) as any),
  first({ 0: 1, length: "!" } as any),
  first([]),
);
try {
  first(undefined as any);
} catch (error) {
  console.log(String(error));
}
