// Strings that grow in place share a buffer, and none may see another's end.
let trunk = "";
const branches = [];
for (let index = 0; index < 3000; index++) {
  trunk += index % 500 === 499 ? "é€" : String.fromCharCode(97 + (index % 26));
  if (index % 97 === 0) branches.push(`${trunk}!`, trunk + index, trunk);
  if (index % 211 === 0) branches.push(trunk.slice(-30));
}
let hash = 0;
for (const text of [trunk, ...branches]) {
  for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
}
console.log(
  hash,
  branches[40] === `${branches[42].slice(0)}!`,
  branches.map((text) => text.at(-1)).join(""),
);
