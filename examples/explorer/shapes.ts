// Each line of the input is a width and a height.
// The tree shows what is proved of each expression.
import { readFileSync } from "node:fs";

class Box {
  constructor(
    readonly width: number,
    readonly height: number,
  ) {}
}

function totalArea(boxes: Box[]): number {
  let total = 0;
  for (let index = 0; index < boxes.length; index++) {
    const box = boxes[index];
    total += box.width * box.height;
  }
  return total;
}

const boxes: Box[] = [];
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [width, height] = line.split(" ");
  boxes.push(new Box(Number(width), Number(height)));
}
console.log(`${boxes.length} boxes cover ${totalArea(boxes)}`);
