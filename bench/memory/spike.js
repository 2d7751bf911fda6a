// Fills the heap, drops all but a scattered hundredth of it, and then only waits on a timer.
// Arguments: about how many megabytes, and how many seconds to wait.
const [megabytes, seconds] = process.argv.slice(2).map(Number);

let rows = [];
for (let id = 0; id < megabytes * 8000; id++) rows.push({ id, name: `row ${id}`, cells: [id, id] });
const kept = rows.filter(({ id }) => id % 100 === 0);
rows = [];

let ticks = 0;
const timer = setInterval(() => {
  ticks++;
  if (ticks === seconds * 10) console.log(kept.length);
  // It stays a little longer, so that its memory can be looked at.
  if (ticks === seconds * 10 + 5) clearInterval(timer);
}, 100);
