"""GMP, MPFR and FLINT for WebAssembly. Their own builds are long, so this writes the few headers
that `configure` would, and compiles only the files that define a name which the linker still misses."""
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from compiler import Compiler, Unit, output_of, write_if_changed

GMP_BLANKS = {"GMP_LIMB_BITS": "64", "DEFN_LONG_LONG_LIMB": "", "CC": "clang", "CFLAGS": ""}  # the others are 0
GMP_TABLES = {
    "fac_table.h": "fac 64 0", "fib_table.h": "fib header 64 0", "mpn/fib_table.c": "fib table 64 0",
    "mp_bases.h": "bases header 64 0", "mpn/mp_bases.c": "bases table 64 0", "trialdivtab.h": "trialdivtab 64 8000",
    "mpn/jacobitab.h": "jacobitab", "mpn/perfsqr.h": "psqr 64 0",
}
GMP_SETTINGS = """HAVE_ALLOCA HAVE_ALLOCA_H HAVE_ATTRIBUTE_CONST HAVE_ATTRIBUTE_MALLOC HAVE_ATTRIBUTE_MODE
    HAVE_ATTRIBUTE_NORETURN HAVE_DOUBLE_IEEE_LITTLE_ENDIAN HAVE_INTTYPES_H HAVE_LIMB_LITTLE_ENDIAN HAVE_MEMSET
    HAVE_STDINT_H HAVE_UINT_LEAST32_T HAVE_UNISTD_H NO_ASM WANT_FFT WANT_TMP_ALLOCA"""
MPFR_SETTINGS = "HAVE_ALLOCA_H HAVE_DOUBLE_IEEE_LITTLE_ENDIAN HAVE_LITTLE_ENDIAN HAVE_STDARG HAVE_STDINT_H NO_ASM"
FLINT_COPIES = {
    "fft_tuning.h": "fft_tuning64.in", "fmpz-conversions.h": "fmpz-conversions-single.in",
    "fmpz/fmpz.c": "fmpz/link/fmpz_single.c",
}

# A function or a variable that is defined at the left margin.
DEFINITION = re.compile(r"^(?!static|extern|typedef)(?:\w[\w \t*]*[ \t*])?(\w+)\s*"
                        r"(?:\((?:[^;{}()]|\([^;{}()]*\))*\)[^;{}()]*\{|(?:\[[^]\n]*\]\s*)*[=;])", re.MULTILINE)
# A function whose body is in a header or a template that the file includes.
INSTANCE = re.compile(r"^#define (?:__GMP_FORCE_|FUNCTION +|FUNC_HEAD int |mpfr_round_raw_generic )(\w+)", re.MULTILINE)
# Names that neither pattern finds.
HIDDEN = {
    "__gmp_allocate_func": "gmp/memory.c", "__gmp_reallocate_func": "gmp/memory.c", "__gmp_free_func": "gmp/memory.c",
    "__gmp_binvert_limb_table": "gmp/mp_minv_tab.c", "__gmpn_bases": "gmp/mpn/mp_bases.c",
    "__gmpn_clz_tab": "gmp/mp_clz_tab.c", "mpfr_clz_tab": "mpfr/src/mp_clz_tab.c", "mpfr_pow_ui": "mpfr/src/pow_ui.c",
    **{f"__gmpfr_cache_const_{name}": f"mpfr/src/const_{name}.c" for name in ("catalan", "euler", "log2", "pi")},
}


def configure_gmp(root: Path) -> None:
    template = (root / "gmp-h.in").read_text()
    write_if_changed(root / "gmp.h", re.sub(r"@(\w+)@", lambda blank: GMP_BLANKS.get(blank[1], "0"), template))
    sizes = "#define SIZEOF_MP_LIMB_T 8\n#define SIZEOF_UNSIGNED_LONG 8\n#define SIZEOF_UNSIGNED 4\n"
    write_if_changed(root / "config.h", "".join(f"#define {name} 1\n" for name in GMP_SETTINGS.split()) + sizes)
    shutil.copy(root / "mpn/generic/gmp-mparam.h", root)
    for table, call in GMP_TABLES.items():
        name, *arguments = call.split()
        generator = root / f"gen-{name}"
        if not generator.exists():
            output_of([os.environ.get("CC", "cc"), "-w", f"{generator}.c", "-o", generator, "-lm"])
        write_if_changed(root / table, output_of([generator, *arguments]))
    for unwanted in (*root.glob("gen-*"), root / "bootstrap.c", root / "tal-debug.c", root / "tal-notreent.c"):
        unwanted.unlink()


def configure_mpfr(root: Path) -> None:
    shutil.copy(root / "src/mparam_h.in", root / "src/mparam.h")


def configure_flint(root: Path) -> None:
    write_if_changed(root / "flint-config.h", "#define FLINT_DLL\n")  # so no threads, and no rounding modes
    for copy, original in FLINT_COPIES.items():
        shutil.copy(root / original, root / copy)


def unpack(tarballs: Path, folder: Path) -> None:
    """A library takes its name only once it is whole, so that a build can be interrupted."""
    for name, configure in (("gmp", configure_gmp), ("mpfr", configure_mpfr), ("flint", configure_flint)):
        if not (folder / name).exists():
            shutil.rmtree(folder / "unpacking", ignore_errors=True)
            shutil.unpack_archive(next(tarballs.glob(f"{name}*.tar.*")), folder / "unpacking")
            root = next((folder / "unpacking").iterdir())
            configure(root)
            root.rename(folder / name)


def includes(folder: Path) -> tuple[str, ...]:
    return tuple(f"-isystem{folder / name}" for name in ("gmp", "mpfr/src", "."))


def units(folder: Path) -> Iterator[Unit]:
    common = ("-w", "-std=gnu99", f"-fmacro-prefix-map={folder}/=", *includes(folder))
    gmp = ("-Os", *common, "-D__GMP_WITHIN_GMP", f"-I{folder}/gmp/mpn")
    mpfr = ("-Oz", *common, *(f"-D{name}" for name in MPFR_SETTINGS.split()))
    flint = ("-Oz", *common, f"-I{folder}/flint")
    for patterns, flags in ((("gmp/*.c", "gmp/mp[nzqf]/*.c", "gmp/mpn/generic/*.c", "gmp/rand/*.c"), gmp),
                            (("mpfr/src/*.c",), mpfr), (("flint/*/*.c", "flint/*.c"), flint)):
        for pattern in patterns:
            yield from (Unit(file, flags) for file in sorted(folder.glob(pattern)))


def index_definitions(folder: Path) -> dict[str, Unit]:
    """Where each name is defined. GMP also makes functions by macros, in files that are named after them."""
    index: dict[str, Unit] = {}
    for unit in units(folder):
        source = unit.source.read_text(encoding="latin-1")
        hidden = [name for name, file in HIDDEN.items() if unit.source == folder / file]
        for name in (*DEFINITION.findall(source), *INSTANCE.findall(source), *hidden):
            index.setdefault(name, unit)
        if (family := unit.source.parent.name.replace("generic", "mpn")) in ("mpn", "mpz", "mpq", "mpf"):
            index.setdefault(f"{family}_{unit.source.stem}", unit)
    for name in ("mpn_popcount", "mpn_hamdist"):
        popham = index["mpn_popham"]
        index[name] = Unit(popham.source, (*popham.flags, f"-DOPERATION_{name[4:]}"))
    return index


def compile_needed(compiler: Compiler, folder: Path, users: list[Path]) -> dict[Unit, Path]:
    """The objects that `users` need. A name that no library defines is left for the last link to find or report."""
    index = index_definitions(folder)
    objects: dict[Unit, Path] = {}
    while True:
        # To the linker, GMP's mpz_add is __gmpz_add, and its gmp_randinit is __gmp_randinit.
        spellings = (spelling for name in compiler.missing_names([*users, *objects.values()])
                     for spelling in ((name, name[3:], name[2:]) if name.startswith("__gmp") else (name,)))
        wanted = sorted({index[spelling] for spelling in spellings if spelling in index} - objects.keys())
        if not wanted:
            return objects
        objects.update(zip(wanted, compiler.compile(wanted)))
