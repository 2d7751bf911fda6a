// Follows one of Octane's programs and runs it a set number of times. Each checks its own results.
const ROUNDS = { Richards: 1000, DeltaBlue: 600, RayTrace: 100, Splay: 1500 };

BenchmarkSuite.ResetRNG();
for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
  benchmark.Setup();
  for (let round = 0; round < ROUNDS[benchmark.name]; round++) benchmark.run();
  benchmark.TearDown();
  console.log(benchmark.name, Math.random());
}
