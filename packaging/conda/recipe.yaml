# The command and the library: rattler-build build --recipe packaging/conda -c conda-forge
package:
  name: ways
  version: "0.1.0"

source:
  path: ../..

build:
  number: 0
  skip: win
  script:
    - >-
      cmake -B build-conda -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
      -DWAYS_TESTS=OFF -DWAYS_MPI=OFF -DWAYS_STATIC_GMP=OFF
    - cmake --build build-conda --parallel "$CPU_COUNT"
    - cmake --install build-conda

requirements:
  build:
    - ${{ compiler("c") }}
    - cmake
    - ninja
  host:
    - gmp
    - libflint
  run_exports:
    - ${{ pin_subpackage("ways", upper_bound="x") }}

tests:
  - script:
      - test "$(ways count -e 'board 8 by 8; tile 1 by 2')" = 12988816
      - test -z "$(ways formula zoo 2>&1 >/dev/null)" # it would warn if it could not open FLINT
      - test -f "$PREFIX/include/ways.h"

about:
  summary: Counts the sequences, boards, tilings and paths that obey stated rules
  license: MIT
  license_file: LICENSE
