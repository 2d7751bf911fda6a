// Fields that hold bare doubles must still hold whatever reflection gives them.
class Particle {
  speed;
  constructor(place) {
    this.place = place;
  }
}
const particles = [
  new Particle(0.5),
  new Particle(-0),
  new Particle(NaN),
  new Particle(3),
  new Particle(),
];
function move(step) {
  for (const particle of particles) particle.speed = particle.place + step;
}
console.log(particles);
move(1e-300);
console.log(particles, JSON.stringify(particles), { ...particles[0] });

const bits = new Uint32Array([0, 0x7ff40000]);
particles[3].place = new Float64Array(bits.buffer)[0];
particles[4].place = +particles[4].place;
console.log(particles[3].place, particles[4].place);

const point = { x: 0.25, y: 0.75, z: 1.5 };
const sumOf = ({ x, y }) => x + y;
console.log(sumOf(point));
Object.assign(point, { x: "text", z: [1] });
console.log(sumOf(point), point);
delete point.y;
console.log(sumOf(point), point);

// Frozen and sealed objects share their shapes, and must still gain nothing through a cache.
for (const closed of [Object.freeze({ only: 1 }), Object.seal({ only: 1 })] as { more?: 2 }[]) {
  try {
    closed.more = 2;
  } catch (error) {
    console.log((error as Error).message, closed);
  }
}
