/** Finds routes through a network of airports in four ways, and compares what each finds. */
import { Random } from "./random.ts";

class Airport {
  readonly flights: Flight[] = [];

  constructor(
    readonly code: string,
    readonly x: number,
    readonly y: number,
  ) {}

  distanceTo(other: Airport): number {
    return Math.sqrt((this.x - other.x) ** 2 + (this.y - other.y) ** 2);
  }
}

interface Flight {
  readonly to: Airport;
  readonly distance: number;
}

/** A route, from its last stop backward. */
interface Route {
  readonly end: Airport;
  readonly distance: number;
  readonly stops: number;
  readonly before: Route | undefined;
}

/** The routes that are still to be extended. The order they come back in makes the search. */
interface Frontier {
  add(route: Route): void;
  take(): Route | undefined;
}

class Queue implements Frontier {
  private readonly routes: Route[] = [];
  private head = 0;

  add(route: Route): void {
    this.routes.push(route);
  }

  take(): Route | undefined {
    return this.head < this.routes.length ? this.routes[this.head++] : undefined;
  }
}

class Stack implements Frontier {
  private readonly routes: Route[] = [];

  add(route: Route): void {
    this.routes.push(route);
  }

  take(): Route | undefined {
    return this.routes.pop();
  }
}

class Cheapest implements Frontier {
  private readonly heap: { cost: number; route: Route }[] = [];

  constructor(private readonly costOf: (route: Route) => number) {}

  add(route: Route): void {
    const { heap } = this;
    const entry = { cost: this.costOf(route), route };
    let at = heap.length;
    while (at > 0 && heap[(at - 1) >> 1].cost > entry.cost) {
      heap[at] = heap[(at - 1) >> 1];
      at = (at - 1) >> 1;
    }
    heap[at] = entry;
  }

  take(): Route | undefined {
    const { heap } = this;
    const last = heap.pop();
    if (last === undefined || heap.length === 0) return last?.route;
    const { route } = heap[0];
    let at = 0;
    for (let child = 1; child < heap.length; child = at * 2 + 1) {
      if (child + 1 < heap.length && heap[child + 1].cost < heap[child].cost) child++;
      if (heap[child].cost >= last.cost) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    return route;
  }
}

function search(from: Airport, to: Airport, frontier: Frontier): Route | undefined {
  const visited = new Set<Airport>();
  frontier.add({ end: from, distance: 0, stops: 0, before: undefined });
  for (let route = frontier.take(); route !== undefined; route = frontier.take()) {
    if (route.end === to) return route;
    if (visited.has(route.end)) continue;
    visited.add(route.end);
    for (const flight of route.end.flights) {
      if (visited.has(flight.to)) continue;
      const distance = route.distance + flight.distance;
      frontier.add({ end: flight.to, distance, stops: route.stops + 1, before: route });
    }
  }
  return undefined;
}

function makeNetwork(count: number, random: Random): Airport[] {
  const letter = (index: number): string => String.fromCharCode(65 + (Math.floor(index) % 26));
  const airports = Array.from({ length: count }, (_, index) => {
    const code = letter(index / 676) + letter(index / 26) + letter(index);
    return new Airport(code, random.next() * 20000, random.next() * 10000);
  });
  for (const airport of airports) {
    const candidates = Array.from({ length: 60 }, () => random.pick(airports));
    candidates.sort((one, other) => airport.distanceTo(one) - airport.distanceTo(other));
    for (const other of candidates.slice(0, 3)) {
      const distance = airport.distanceTo(other);
      airport.flights.push({ to: other, distance });
      other.flights.push({ to: airport, distance });
    }
  }
  return airports;
}

function describe(route: Route): string {
  return route.before === undefined
    ? route.end.code
    : `${describe(route.before)} ${route.end.code}`;
}

const random = new Random(7);
const airports = makeNetwork(4000, random);
const trips = Array.from({ length: 600 }, () => ({
  from: random.pick(airports),
  to: random.pick(airports),
}));

function report(name: string, makeFrontier: (goal: Airport) => Frontier): void {
  const routes = trips.map(({ from, to }) => search(from, to, makeFrontier(to)));
  let stops = 0;
  let distance = 0;
  for (const route of routes) {
    stops += route?.stops ?? 0;
    distance += route?.distance ?? 0;
  }
  const first = routes[0] !== undefined && routes[0].stops < 20 ? describe(routes[0]) : "(long)";
  console.log(`${name}: ${stops} stops, ${distance.toFixed(0)} km; first: ${first}`);
}

report("breadth-first", () => new Queue());
report("depth-first", () => new Stack());
report("Dijkstra", () => new Cheapest((route) => route.distance));
report("A*", (goal) => new Cheapest((route) => route.distance + route.end.distanceTo(goal)));
