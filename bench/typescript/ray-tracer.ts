/** Classes: a ray tracer with small immutable vectors and a few kinds of surface. */
class Vector {
  constructor(
    readonly x: number,
    readonly y: number,
    readonly z: number,
  ) {}

  plus(other: Vector): Vector {
    return new Vector(this.x + other.x, this.y + other.y, this.z + other.z);
  }

  minus(other: Vector): Vector {
    return new Vector(this.x - other.x, this.y - other.y, this.z - other.z);
  }

  times(factor: number): Vector {
    return new Vector(this.x * factor, this.y * factor, this.z * factor);
  }

  dot(other: Vector): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  unit(): Vector {
    return this.times(1 / Math.sqrt(this.dot(this)));
  }
}

interface Ray {
  start: Vector;
  direction: Vector;
}

abstract class Surface {
  constructor(readonly shine: number) {}

  abstract distanceAlong(ray: Ray): number;
  abstract normalAt(point: Vector): Vector;
  abstract colourAt(point: Vector): Vector;
}

class Sphere extends Surface {
  constructor(
    private readonly centre: Vector,
    private readonly radius: number,
    private readonly colour: Vector,
  ) {
    super(0.4);
  }

  distanceAlong({ start, direction }: Ray): number {
    const toCentre = this.centre.minus(start);
    const along = toCentre.dot(direction);
    const inside = this.radius * this.radius - (toCentre.dot(toCentre) - along * along);
    return along < 0 || inside < 0 ? Infinity : along - Math.sqrt(inside);
  }

  normalAt(point: Vector): Vector {
    return point.minus(this.centre).unit();
  }

  colourAt(): Vector {
    return this.colour;
  }
}

class Floor extends Surface {
  private readonly up = new Vector(0, 1, 0);

  distanceAlong({ start, direction }: Ray): number {
    return direction.y >= 0 ? Infinity : -start.y / direction.y;
  }

  normalAt(): Vector {
    return this.up;
  }

  colourAt({ x, z }: Vector): Vector {
    return (Math.floor(x) + Math.floor(z)) % 2 === 0
      ? new Vector(1, 1, 1)
      : new Vector(0.1, 0.1, 0.1);
  }
}

const surfaces: Surface[] = [new Floor(0.2)];
for (let index = 0; index < 8; index++) {
  surfaces.push(
    new Sphere(
      new Vector(index * 1.3 - 4.5, 0.6, 5 + (index % 3)),
      0.6,
      new Vector(index / 8, 0.5, 1 - index / 8),
    ),
  );
}
const lights = [new Vector(-4, 6, 0), new Vector(5, 4, 2)];

function nearest(ray: Ray): { surface: Surface; distance: number } | null {
  let best: { surface: Surface; distance: number } | null = null;
  for (const surface of surfaces) {
    const distance = surface.distanceAlong(ray);
    if (distance > 1e-6 && distance < (best === null ? 1e9 : best.distance))
      best = { surface, distance };
  }
  return best;
}

function trace(ray: Ray, depth: number): Vector {
  const hit = nearest(ray);
  if (hit === null) return new Vector(0.2, 0.3, 0.5);
  const point = ray.start.plus(ray.direction.times(hit.distance));
  const normal = hit.surface.normalAt(point);
  let colour = new Vector(0, 0, 0);
  for (const light of lights) {
    const direction = light.minus(point).unit();
    if (nearest({ start: point, direction }) !== null) continue;
    colour = colour.plus(
      hit.surface.colourAt(point).times(Math.max(0, normal.dot(direction)) * 0.5),
    );
  }
  if (depth === 0) return colour;
  const direction = ray.direction.minus(normal.times(2 * normal.dot(ray.direction)));
  return colour.plus(trace({ start: point, direction }, depth - 1).times(hit.surface.shine));
}

const SIZE = 1600;
let brightness = 0;
for (let row = 0; row < SIZE; row++) {
  for (let column = 0; column < SIZE; column++) {
    const direction = new Vector(column / SIZE - 0.5, 0.25 - row / SIZE, 0.8).unit();
    const colour = trace({ start: new Vector(0, 1.5, -2), direction }, 3);
    brightness += colour.x + colour.y + colour.z;
  }
}
console.log(brightness.toFixed(3));
