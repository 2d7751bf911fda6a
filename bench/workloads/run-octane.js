// Usage: qjs --std run-octane.js FOLDER NAME ROUNDS. Runs one of Octane's programs, which checks its own results.
const [, folder, name, rounds] = scriptArgs;
std.loadScript(`${folder}/base.js`);
std.loadScript(`${folder}/${name}.js`);
BenchmarkSuite.ResetRNG();
for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
  benchmark.Setup();
  for (let round = 0; round < Number(rounds); round++) benchmark.run();
  benchmark.TearDown();
  console.log(benchmark.name);
}
