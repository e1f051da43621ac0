// The functions that bridge.c imports, as a library for Emscripten's linker. Each passes the call to `Module.host`.
/* global abort, addToLibrary, Module, HEAPU8, UTF8ToString */
addToLibrary({
  host_field_count__sig: "p",
  host_field_count: () => Module["host"].fields.length,
  host_field_size__sig: "pp",
  host_field_size: (index) => Module["host"].fields[index].length,
  host_copy_field__sig: "vpp",
  host_copy_field: (index, to) => HEAPU8.set(Module["host"].fields[index], to),
  host_write__sig: "iipp",
  host_write: (channel, bytes, size) => Module["host"].write(channel, HEAPU8.subarray(bytes, bytes + size)),
  host_begin_message: (channel, line, column) => Module["host"].beginMessage(channel, line, column),
  host_progress__sig: "vpdd",
  host_progress__deps: ["$UTF8ToString"],
  host_progress: (phase, fraction, bytes) => Module["host"].progress(UTF8ToString(phase), fraction, bytes),
  // See FACTORING in build.py.
  fmpz_poly_factor__sig: "vpp",
  fmpz_poly_factor: (_factors, _polynomial) => abort("the core does not factor polynomials"),
});
