// snarkjs behind fog-prove's arguments, with the files read once.
const fs = require("fs");
const { groth16 } = require("snarkjs");

async function main([zkey, wtns, proofPath, publicPath, , repeat = "1"]) {
  const [key, witness] = [zkey, wtns].map((path) => new Uint8Array(fs.readFileSync(path)));
  let best = Infinity;
  for (let run = 0; run < Number(repeat); run++) {
    const started = performance.now();
    const { proof, publicSignals } = await groth16.prove(key, witness);
    best = Math.min(best, performance.now() - started);
    fs.writeFileSync(proofPath, JSON.stringify(proof));
    fs.writeFileSync(publicPath, JSON.stringify(publicSignals));
  }
  console.log(`best ${best} ms`);
  // Its worker threads would keep the process alive.
  await globalThis.curve_bn128.terminate();
}

main(process.argv.slice(2));
