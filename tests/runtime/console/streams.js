console.log("out 1");
console.error("error 1");
console.log("é".repeat(20000));
console.group();
console.assert(false, "%s", "error 2");
console.groupEnd();
console.log("out 2");
setTimeout(() => console.warn({ error: 3 }), 1);
