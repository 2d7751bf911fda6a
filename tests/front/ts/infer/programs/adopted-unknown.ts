// As in adopted-constructor.ts, but inference has lost sight of the constructor by then.
const [link, member] = "__proto__ prototype".split(" ");
const table = {};
table[link] = [].concat(Object.values({ maker: Map }))[0];
table[member].get = () => "changed";
console.log(new Map([[1, 2]]).get(1));
