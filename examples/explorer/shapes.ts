// The tree shows what is proved of each expression.
// Annotations are not trusted: try removing them.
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
for (let side = 1; side <= 10; side++) {
  boxes.push(new Box(side, side / 4));
}
console.log(`The boxes cover ${totalArea(boxes)}`);
