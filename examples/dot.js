// Shows the VM's tiers at work, and what happens when optimised code meets a new type:
//
//     quern run --vm --open-world --no-osr --trace-tiers examples/dot.js

function dot(a, b) {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

const weights = [0.5, 1.5, 2.5, 3.5];
const inputs = [4.25, 3.25, 2.25, 1.25];
let total = 0;
for (let call = 0; call < 1_000_000; call++) total += dot(weights, inputs);
console.log(total);
console.log(dot("1234", "5678"));
