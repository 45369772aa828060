// Usage: node run.cjs MODULE SCENARIO [ARGUMENTS]. It exits without waiting for sockets and timers.
const [file, ...scenario] = process.argv.slice(2);
require(file).run(scenario).then((report) => process.stdout.write(report, () => process.exit()));
