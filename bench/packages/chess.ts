// Counts the positions a few moves ahead, and plays games of random moves.
import { hashOf, Random } from "../samples.ts";
import { Chess } from "./node_modules/chess.js/src/chess.ts";

const random = new Random(1);
let sum = new Chess().perft(4);
for (let round = 0; round < 4; round++) {
  const game = new Chess();
  for (let turn = 0; turn < 100 && !game.isGameOver(); turn++) game.move(random.pick(game.moves()));
  sum += hashOf(game.fen());
}
console.log(sum);
