// A wrong annotation changes nothing.
function add(left: number, right: number): number {
  return left + right;
}
console.log(
  add(1, 2),
  add("4" as never, 9),
  add([1] as never, {} as never),
  add(1n as never, 2n as never),
  add(null as never, true as never),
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
  new Point("a" as never, 0.5),
  { y: 1, x: 2, sum: () => "other" } as never,
];
console.log(points.map((point) => [point.sum(), point.x, point instanceof Point]));

function first(values: number[]): number {
  return values[0] * 2 + values.length;
}
console.log(
  first([4]),
  first("35" as never),
  first(new Int8Array([-3]) as never),
  first({ 0: 1, length: "!" } as never),
  first([]),
);
try {
  first(undefined as never);
} catch (error) {
  console.log(String(error));
}
