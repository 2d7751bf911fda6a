// A plain object takes a built-in constructor for its prototype, and so leads to that one's own.
const [link, member] = "__proto__ prototype".split(" ");
const table = {};
table[link] = String;
table[member].charCodeAt = () => "changed";
console.log("text".charCodeAt(0));
