"""Guards the kernels of a release build of the probe, on x86-64, against lost inlining.

Code under a kernel that is not inlined lacks the kernel's instructions, so each operation on lanes becomes a call.
Two signs of that hold under any compiler and on any processor, which exact counts would not: such an operation exists
as a function of its own, and wide lanes no longer take far fewer instructions than narrow ones.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

OPERATION = re.compile(r"core_arch::x86(_64)?::(avx|fma|sse)|::(Avx2|Avx512|Sse2) as \S+>::(?!vectorize|splat_)")
KERNEL = re.compile(r"vectorize_avx(2|512)")

# For each piece of work, the most instructions that AVX2 may take, as a share of those without it. Each is
# about half as much again as it takes. The cloth is too small to fill its lanes, and Newton is never without any.
MOST_SHARES = {"pyramid": 0.5, "net": 0.5, "cloth": 1.3, "newton": 1.1}


def operations_left_out_of_line(probe: str) -> set[str]:
    """Choosing a kernel makes one vector of zeros outside it, which is why `splat` does not count."""
    symbols = subprocess.run(["nm", "--demangle", probe], check=True, capture_output=True, text=True).stdout
    if not KERNEL.search(symbols):
        print("found no kernel for AVX2 or AVX-512 among the symbols")
    return {line.split(maxsplit=2)[-1] for line in symbols.splitlines() if OPERATION.search(line)}


def count(probe: str, work: str, instruction_set: str) -> tuple[int, bool]:
    """How many instructions a few steps take, and whether a kernel for AVX2 ran."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "profile"
        options = ["--quiet", "--tool=callgrind", "--toggle-collect=*counted_steps*", f"--callgrind-out-file={path}"]
        subprocess.run(["valgrind", *options, probe, "count", work, instruction_set], check=True)
        profile = path.read_text()
    total = re.search(r"^totals: ([1-9]\d*)", profile, re.MULTILINE)
    if not total:
        sys.exit(f"no instruction of {work} was counted, so the count is broken")
    return int(total[1]), bool(KERNEL.search(profile))


def main(probe: str) -> None:
    faults = [f"not inlined: {name}" for name in sorted(operations_left_out_of_line(probe))]
    for work, most in MOST_SHARES.items():
        wide, has_kernel = count(probe, work, "avx2")
        if not has_kernel:
            # Valgrind cannot run AVX-512.
            print(f"skipped counting {work}: the processor or the build lacks AVX2")
            continue
        share = wide / count(probe, work, "scalar")[0]
        print(f"{work}: {wide:,} instructions with AVX2, {share:.2f} of those without (at most {most})")
        faults += [f"{work} takes too many instructions"] if share > most else []
    if faults:
        sys.exit("\n".join([*faults, "everything that a kernel calls with lanes must be #[inline(always)]"]))
    print("every operation on lanes is inlined")


if __name__ == "__main__":
    main(sys.argv[1])
