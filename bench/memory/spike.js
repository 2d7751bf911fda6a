// Fills the heap, drops all but a scattered hundredth of it, and then only waits on a timer.
// Arguments: about how many megabytes, and how many seconds to wait.
const [megabytes, seconds] = process.argv.slice(2).map(Number);

let rows = [];
for (let id = 0; id < megabytes * 8000; id++) rows.push({ id, name: `row ${id}`, cells: [id, id] });
const kept = rows.filter(({ id }) => id % 100 === 0);
rows = [];

let ticks = 0;
const timer = setInterval(() => {
  if (++ticks < seconds * 10) return;
  clearInterval(timer);
  console.log(kept.length);
}, 100);
