"""portability.py CC NM BUILD: only platform.cpp may call what standard C and C++ lack.

It reads the symbols that the programs' object files take from the C library, so it also finds a
POSIX function that a standard header happens to declare.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLATFORM = "compute/core/platform.cpp"
ISO_HEADERS = (
    "complex ctype fenv inttypes locale math setjmp signal stdio stdlib string time uchar wchar "
    "wctype"
)

# What the compiler, and the inline parts of std::thread, std::mutex and std::atomic, call.
IMPLIED = re.compile(
    r"__cxa_.*|__errno_location|__stack_chk_fail|__tls_get_addr|_*pthread_.*"
    r"|__libc_single_threaded|__ctype_.*|sched_yield|nanosleep|syscall|sincosf?|stpcpy"
)

# Since IMPLIED lets those through, a call in the source is looked for by name.
SYSTEM_CODE = re.compile(
    r"#include <(sys/.*|unistd|fcntl|pthread|sched|dlfcn|dirent|strings)\.h>"
    r"|\b(pthread_\w+|sched_yield|nanosleep|syscall|stpcpy)\("
)


def output(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def symbols(nm: str, *arguments: str | Path) -> set[str]:
    return {line.split()[-1].split("@")[0] for line in output(nm, *arguments).splitlines()}


def system_functions(cc: str, nm: str) -> set[str]:
    """What the C library offers beyond ISO C."""
    includes = "".join(f"#include <{name}.h>\n" for name in ISO_HEADERS.split())
    standard = set(re.findall(r"\w+", output(cc, "-std=c17", "-E", "-xc", "-", text=includes)))
    offered: set[str] = set()
    for library in ("libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1"):
        file = output(cc, f"-print-file-name={library}").strip()
        offered |= symbols(nm, "--dynamic", "--defined-only", file)
    # _FORTIFY_SOURCE turns memcpy into __memcpy_chk.
    return {
        name
        for name in offered
        if re.sub(r"^__(\w+)_chk$", r"\1", name) not in standard and not IMPLIED.fullmatch(name)
    }


def main(cc: str, nm: str, build: Path) -> int:
    unportable = system_functions(cc, nm)
    calls: dict[str, set[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if "site-packages" in source.parts:  # nanobind is a library that comes as source
            continue
        name = source.relative_to(build if source.is_relative_to(build) else ROOT).as_posix()
        if (
            not name.startswith("tests/")
            and entry["output"].endswith(".o")
            and (build / entry["output"]).exists()
        ):
            calls[name] = symbols(nm, "--undefined-only", build / entry["output"]) & unportable
    for folder in ("app", "compute", "gui", "render"):
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in (".h", ".cpp", ".cu"):
                found = {match[0] for match in SYSTEM_CODE.finditer(file.read_text())}
                calls.setdefault(file.relative_to(ROOT).as_posix(), set()).update(found)

    if not {"isatty", "#include <unistd.h>"} <= calls.pop(PLATFORM):
        sys.exit(f"The check does not see even the calls of {PLATFORM}. Is it built?")
    for name, found in calls.items():
        if found:
            print(f"{name}: move into {PLATFORM}: {', '.join(sorted(found))}")
    return int(any(calls.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], Path(sys.argv[3]).resolve()))
