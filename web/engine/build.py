"""Builds the engine as WebAssembly: build.py TARBALLS FOLDER writes core and whole, as .js and .wasm, in FOLDER.
TARBALLS has the sources of GMP, MPFR and FLINT, and Emscripten is on the PATH."""
import re
import sys
from pathlib import Path

import libraries
from compiler import TARGET, Compiler, Unit, is_fresh, output_of, write_if_changed

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SETTINGS = """STRICT MODULARIZE EXPORT_ES6 ENVIRONMENT=worker FILESYSTEM=0 DYNAMIC_EXECUTION=0 ALLOW_MEMORY_GROWTH
    ALLOW_UNIMPLEMENTED_SYSCALLS MAXIMUM_MEMORY=4GB STACK_SIZE=8MB INITIAL_HEAP=8MB
    INCOMING_MODULE_JS_API=instantiateWasm"""

# Only formulas factor polynomials, but a table of FLINT's functions would keep that in the core too. So the core
# is linked without this file, and takes a stub from host.js.
FACTORING = "flint/fmpz_poly_factor/factor.c"

# The page has 1.5 MB to spend. So the folders where no long count spends its time are made as small as can be.
COLD_FOLDERS = ("api", "checkpoint", "draw", "emit", "explain", "input", "lang", "lower", "outcome", "symmetry")


def engine_units(folder: Path) -> list[Unit]:
    # The page takes the built-in models from their files, so the library's table of them has one empty row.
    write_if_changed(folder / "generated/builtin_models.inc", '{"", ""}\n')
    version = re.findall(r"project\(ways VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    public = (f"-I{ROOT}/include", *libraries.includes(folder / "libraries"))
    flags = ("-std=gnu11", "-D_GNU_SOURCE", "-DWAYS_LINK_FLINT", f'-DWAYS_VERSION_TEXT="{version}"', f"-I{ROOT}/src",
             f"-I{folder}/generated", f"-fmacro-prefix-map={ROOT}/=", *public)
    units = [Unit(HERE / "bridge.c", ("-Os", *public))]
    for file in sorted((ROOT / "src").rglob("*.c")):
        top = file.relative_to(ROOT / "src").parts[0]
        # As in cmake/platform.cmake, a limb is called uint64_t, except where FLINT's headers are read.
        limb = () if file.name == "flint.c" else ("-D_LONG_LONG_LIMB",)
        if top not in ("cli", "mpi"):
            units.append(Unit(file, ("-Oz" if top in COLD_FOLDERS else "-Os", *flags, *limb)))
    return units


def main(tarballs: Path, folder: Path) -> None:
    libraries.unpack(tarballs, folder / "libraries")
    compiler = Compiler(folder / "objects")
    own = compiler.compile(engine_units(folder))
    if is_fresh(folder / "whole.js", [*own, HERE / "host.js", *HERE.glob("*.py")]):
        return
    needed = libraries.compile_needed(compiler, folder / "libraries", own)
    core = [made for unit, made in needed.items() if not unit.source.match(FACTORING)]
    # A higher level runs Binaryen's optimiser, which takes a minute and saves under 1% after compression.
    for name, objects in (("core", core), ("whole", list(needed.values()))):
        output_of(["emcc", TARGET, "-O1", "-Wl,--strip-all", "-Wno-version-check", "--no-entry", *own, *objects,
                   *(f"-s{setting}" for setting in SETTINGS.split()), f"-sEXPORTED_FUNCTIONS=_run_{name}",
                   "--js-library", HERE / "host.js", "-o", folder / f"{name}.js"])


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
