// Runs the probe's WebAssembly build, whose one import writes a byte of its output.
import { readFileSync } from "node:fs";

const output = [];
const host = { put_byte: (byte) => output.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
process.stdout.write(Buffer.from(output));
