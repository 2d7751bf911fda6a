// Keeps a heap of records alive while it replaces and relinks them, and times each small batch of
// work. A pause is what a batch takes beyond the usual. Arguments: megabytes live, and batches.
const [megabytes, batches] = process.argv.slice(2).map(Number);

/** About what a record takes, with its share of the tables. */
const RECORD_BYTES = 250;
const BATCH = 50;
/** In milliseconds: a shorter delay cannot be told from a few misses of the cache. */
const SHORTEST_PAUSE = 0.05;

let seed = 1;
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

function makeRecord(id) {
  const history = [];
  for (let at = 0; at < 2; at++) history.push({ time: id + at, amount: random(1000) });
  return { id, name: `record ${id}`, history, owner: null };
}

const count = Math.ceil((megabytes * 2 ** 20) / RECORD_BYTES);
const records = [];
const byId = new Map();
const owners = Array.from({ length: count >> 4 }, (_, id) => ({ id, latest: null }));
for (let id = 0; id < count; id++) {
  records.push(makeRecord(id));
  if (id % 8 === 0) byId.set(id, records[id]);
}

/** Most of what it makes dies at once, and one call in four replaces a record. */
function serve(step) {
  const id = random(count);
  const record = makeRecord(id);
  const reply = record.history.map(({ time, amount }) => `${time}:${amount}`).join();
  if (step % 4 === 0) {
    records[id] = record;
    if (id % 8 === 0) byId.set(id, record);
  }
  const owner = owners[random(owners.length)];
  records[id].owner = owner;
  if (step % 16 === 0) owner.latest = records[id].history;
  return reply.length;
}

const times = new Float64Array(batches);
let checksum = 0;
const start = performance.now();
for (let batch = 0, last = start; batch < batches; batch++) {
  for (let step = 0; step < BATCH; step++) checksum += serve(batch * BATCH + step);
  const now = performance.now();
  times[batch] = now - last;
  last = now;
}
const seconds = (performance.now() - start) / 1000;

times.sort();
const usual = times[batches >> 1];
const pauses = times.filter((time) => time - usual >= SHORTEST_PAUSE);
const pauseAt = (share) => pauses[Math.ceil(share * pauses.length) - 1] - usual;
const figures = {
  checksum,
  seconds,
  count: pauses.length,
  typical: pauseAt(0.99),
  longest: pauseAt(1),
};
console.log(JSON.stringify(figures));
