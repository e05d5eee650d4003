// Runs a WebAssembly program with its arguments, in the current folder.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { ".": "." } });
// Every clock reads CPU time, which is what the benchmarks compare.
function clock_time_get(clock, precision, address) {
  const { user, system } = process.cpuUsage();
  new DataView(instance.exports.memory.buffer).setBigUint64(address, BigInt(user + system) * 1000n, true);
  return 0;
}
const imports = { wasi_snapshot_preview1: { ...wasi.wasiImport, clock_time_get } };
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), imports);
process.exitCode = wasi.start(instance);
