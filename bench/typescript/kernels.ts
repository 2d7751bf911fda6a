/** Numeric: loops over typed arrays and arrays of arrays. */
function countPrimes(limit: number): number {
  const isComposite = new Uint8Array(limit + 1);
  let count = 0;
  for (let candidate = 2; candidate <= limit; candidate++) {
    if (isComposite[candidate]) continue;
    count++;
    for (let multiple = candidate * 2; multiple <= limit; multiple += candidate)
      isComposite[multiple] = 1;
  }
  return count;
}

function multiply(left: Float64Array, right: Float64Array, size: number): Float64Array {
  const product = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      let sum = 0;
      for (let index = 0; index < size; index++)
        sum += left[row * size + index] * right[index * size + column];
      product[row * size + column] = sum;
    }
  }
  return product;
}

function checksum(bytes: Uint8Array): number {
  const table = new Int32Array(256);
  for (let byte = 0; byte < 256; byte++) {
    let value = byte;
    for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
    table[byte] = value;
  }
  let state = -1;
  for (let index = 0; index < bytes.length; index++)
    state = table[(state ^ bytes[index]) & 0xff] ^ (state >>> 8);
  return ~state >>> 0;
}

function editDistance(one: string, other: string): number {
  const rows: number[][] = [];
  for (let row = 0; row <= one.length; row++)
    rows.push(new Array<number>(other.length + 1).fill(row));
  for (let column = 0; column <= other.length; column++) rows[0][column] = column;
  for (let row = 1; row <= one.length; row++) {
    for (let column = 1; column <= other.length; column++) {
      const cost = one[row - 1] === other[column - 1] ? 0 : 1;
      rows[row][column] = Math.min(
        rows[row - 1][column] + 1,
        rows[row][column - 1] + 1,
        rows[row - 1][column - 1] + cost,
      );
    }
  }
  return rows[one.length][other.length];
}

let primes = 0;
for (let round = 0; round < 10; round++) primes += countPrimes(4_000_000 + round);

const SIZE = 300;
let matrix: Float64Array = new Float64Array(SIZE * SIZE);
for (let index = 0; index < matrix.length; index++) matrix[index] = ((index * 7) % 13) / 1800;
for (let round = 0; round < 8; round++) matrix = multiply(matrix, matrix, SIZE);

const bytes = new Uint8Array(1 << 20);
let checksums = 0;
for (let round = 0; round < 80; round++) {
  bytes[round * 997] = round;
  checksums ^= checksum(bytes);
}

let distances = 0;
for (let round = 0; round < 150; round++)
  distances += editDistance("kitten sitting".repeat(35), `sitting ${round} kitten`.repeat(30));
console.log(primes, matrix[SIZE + 1].toPrecision(10), checksums, distances);
