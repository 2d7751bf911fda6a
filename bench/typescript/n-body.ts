/** Numeric: the outer planets, stepped by a simple integrator. */
const SOLAR_MASS = 4 * Math.PI * Math.PI;
const DAYS = 365.24;

class Body {
  constructor(
    public x: number,
    public y: number,
    public z: number,
    public vx: number,
    public vy: number,
    public vz: number,
    readonly mass: number,
  ) {}
}

function planet(place: number[], speed: number[], mass: number): Body {
  return new Body(
    place[0],
    place[1],
    place[2],
    speed[0] * DAYS,
    speed[1] * DAYS,
    speed[2] * DAYS,
    mass * SOLAR_MASS,
  );
}

function advance(bodies: Body[], step: number): void {
  for (let first = 0; first < bodies.length; first++) {
    const one = bodies[first];
    for (let second = first + 1; second < bodies.length; second++) {
      const other = bodies[second];
      const dx = one.x - other.x;
      const dy = one.y - other.y;
      const dz = one.z - other.z;
      const square = dx * dx + dy * dy + dz * dz;
      const pull = step / (square * Math.sqrt(square));
      one.vx -= dx * other.mass * pull;
      one.vy -= dy * other.mass * pull;
      one.vz -= dz * other.mass * pull;
      other.vx += dx * one.mass * pull;
      other.vy += dy * one.mass * pull;
      other.vz += dz * one.mass * pull;
    }
  }
  for (const body of bodies) {
    body.x += step * body.vx;
    body.y += step * body.vy;
    body.z += step * body.vz;
  }
}

function kineticEnergy(bodies: Body[]): number {
  return bodies.reduce(
    (sum, { mass, vx, vy, vz }) => sum + 0.5 * mass * (vx * vx + vy * vy + vz * vz),
    0,
  );
}

const bodies = [
  planet([0, 0, 0], [0, 0, 0], 1),
  planet([4.8414, -1.1603, -0.1036], [0.00166, 0.0076994, -0.000069], 0.00095479),
  planet([8.3434, 4.1248, -0.4035], [-0.0027674, 0.0049985, 0.000023], 0.00028589),
  planet([12.8944, -15.1112, -0.2233], [0.0029646, 0.0023785, -0.0000297], 0.00004366),
  planet([15.3797, -25.9193, 0.1793], [0.0026807, 0.0016282, -0.0000952], 0.00005151),
];
for (let count = 0; count < 12_000_000; count++) advance(bodies, 0.01);
console.log(kineticEnergy(bodies).toFixed(9));
