// Keeps about as many megabytes as it is told, of one kind of thing. With `idle`, it then drops them
// and waits, with a timer that never fires, until it is ended.
const [kind, megabytes, then] = process.argv.slice(2);

const makers = {
  objects: () => Array.from({ length: 500 }, (_, at) => [at, at, at, at, at, at, at, at]),
  arrays: () => new Array(20000).fill(0),
  buffers: () => new Uint8Array(50000).fill(1),
};
const piecesInMegabyte = { objects: 18, arrays: 6, buffers: 21 };

let hoard = [];
console.log("start");
while (hoard.length < megabytes * piecesInMegabyte[kind]) hoard.push(makers[kind]());
console.log("full");
if (then === "idle") {
  hoard = [];
  setTimeout(() => console.log(hoard.length), 60_000);
}
