#include "emit/routes/routes.h"

#include "emit/routes/writer.h"
#include "explain/example.h"

static void write_routes(route_writer *writer) {
    program *code = writer->code;
    const model *parsed = code->model;
    snippet one = snippet_integer(code, 1);
    if (parsed->on_graph) {
        writer->edges = emit_edges(code);
        writer->height = writer->edges.vertices;
    } else {
        writer->height = emit_size(code, parsed->rows, "height");
        writer->width = emit_size(code, parsed->columns, "width");
        writer->here.column = snippet_between("j", one, writer->width);
    }
    writer->here.row = snippet_between("i", one, writer->height);
    prices_open(&writer->prices, &writer->here);
    route_group_moves(writer);
    if (!context_ok(code->ctx))
        return;
    (writer->sweeps ? sweep_write : network_write)(writer);
    program_close(code, code->case_depth);
    emit_print_answer(code, "answer");
}

bool emit_routes(program *code) {
    const model *parsed = code->model;
    if (parsed->family != FAMILY_PATHS)
        return false;
    route_writer writer = {code, .here = {.code = code},
                           .plain = example_has_plain_routes(code->ctx, parsed, code->given)};
    writer.sweeps = sweep_suits(&writer);
    writer.here.letter = writer.sweeps && sweep_streams(&writer) ? program_name(code, "cell") : NULL;
    emit_read_input(code, writer.here.letter ? parsed->map : SIZE_MAX);
    if (context_ok(code->ctx))
        write_routes(&writer);
    prices_close(&writer.prices);
    return context_ok(code->ctx);
}
