// The order of jobs, ticks, timers and immediates, and what keeps a program alive.
const start = performance.now();
setTimeout(() => console.log("late", performance.now() - start >= 59), 60);
setTimeout(
  (first, second) => {
    console.log("soon", first, second);
    setTimeout(() => console.log("timer from a timer"), 5);
    setImmediate(() => console.log("immediate from a timer"));
    Promise.resolve().then(() => console.log("job from a timer"));
    process.nextTick(() => console.log("tick from a timer"));
  },
  1,
  "a",
  "b",
);
setTimeout(() => console.log("same delay, later"), 1);
clearTimeout(setTimeout(() => console.log("cleared"), 1));
clearTimeout(Number(setTimeout(() => console.log("cleared by number"), 1)));
clearImmediate(setImmediate(() => console.log("cleared immediate")));
console.log(
  setTimeout(() => console.log("never"), 100000)
    .unref()
    .hasRef(),
);
process.nextTick((value) => console.log("tick", value), 1);
queueMicrotask(() => console.log("job"));

setTimeout(() => {
  let count = 0;
  const interval = setInterval(() => {
    process.stdout.write(`${++count} `);
    if (count < 3) return;
    clearInterval(interval);
    process.stdout.write("done\n");
    process.exitCode = 3;
  }, 2);
}, 80);

try {
  setTimeout("text");
} catch (error) {
  console.log(error.code, error.message);
}
console.log(process.argv.length, typeof process.env.PATH, process.hrtime().length);
