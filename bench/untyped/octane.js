// Follows one of Octane's programs and runs it a set number of times. Each checks its own results.
const ROUNDS = {
  Richards: 2000,
  DeltaBlue: 1200,
  RayTrace: 100,
  Splay: 300,
  Encrypt: 500,
  Decrypt: 25,
  Earley: 250,
  Boyer: 15,
  RegExp: 6,
  NavierStokes: 60,
  Box2D: 10,
  PdfJS: 4,
  Mandreel: 2,
  Typescript: 1,
};

BenchmarkSuite.ResetRNG();
for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
  benchmark.Setup();
  for (let round = 0; round < ROUNDS[benchmark.name]; round++) benchmark.run();
  benchmark.TearDown();
  console.log(benchmark.name, Math.random());
}
