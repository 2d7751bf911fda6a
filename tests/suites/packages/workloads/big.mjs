import Big from "big.js";

Big.DP = 300;
console.log(
  new Big(2).sqrt().toFixed(),
  new Big("0.1").plus("0.2").pow(40).div(7).toExponential(50),
);
