// Asynchronous waits end in the order of their notice, or of their time limit.
const shared = new Int32Array(new SharedArrayBuffer(8));
function wait(name, index, timeout) {
  Atomics.waitAsync(shared, index, 0, timeout).value.then((outcome) => console.log(name, outcome));
}
console.log(Atomics.waitAsync(shared, 0, 1), Atomics.waitAsync(shared, 0, 0, 0));
wait("first", 0);
wait("other", 1, 5);
wait("second", 0, 1e6);
wait("never", 0);
console.log(Atomics.notify(shared, 0, 2));
setTimeout(() => console.log(Atomics.notify(shared, 1)), 300);
