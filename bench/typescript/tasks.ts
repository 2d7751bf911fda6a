/** Async: workers that share a queue, promises joined in batches, and generators. */
class Channel<Item> {
  private readonly items: Item[] = [];
  private readonly takers: ((item: Item) => void)[] = [];

  put(item: Item): void {
    const taker = this.takers.shift();
    if (taker === undefined) this.items.push(item);
    else taker(item);
  }

  take(): Promise<Item> {
    if (this.items.length > 0) return Promise.resolve(this.items.shift() as Item);
    return new Promise((resolve) => this.takers.push(resolve));
  }
}

async function square(value: number): Promise<number> {
  return (await Promise.resolve(value)) ** 2 % 1013;
}

async function work(jobs: Channel<number>): Promise<number> {
  let total = 0;
  for (let job = await jobs.take(); job >= 0; job = await jobs.take()) total += await square(job);
  return total;
}

function* upTo(limit: number): Generator<number> {
  for (let value = 0; value < limit; value++) yield value;
}

async function* squares(limit: number): AsyncGenerator<number> {
  for (const value of upTo(limit)) yield await square(value);
}

async function main(): Promise<void> {
  const jobs = new Channel<number>();
  const workers = Array.from({ length: 8 }, () => work(jobs));
  for (const job of upTo(1_500_000)) {
    jobs.put(job % 10_000);
    await square(job % 100);
  }
  for (const _ of workers) jobs.put(-1);
  let total = (await Promise.all(workers)).reduce((sum, part) => sum + part);

  for (let batch = 0; batch < 15_000; batch++) {
    const parts = await Promise.all(
      [...upTo(100)].map((value) => square(value + batch).then((part) => part + 1)),
    );
    total += parts[batch % 100];
  }
  for await (const value of squares(1_000_000)) total += value;
  console.log(total);
}

main();
