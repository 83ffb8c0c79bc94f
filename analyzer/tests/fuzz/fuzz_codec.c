/* Encoded IR. The input damages the encoding of a file that has most kinds of node. */
#include "ir/codec.h"
#include "ir/print.h"
#include "tests/fuzz/input.h"

static const char SOURCE[] = "input.ts\n"
                             "import {a as b} from 'm';\n"
                             "export class C extends b {\n"
                             "  static n: Map<string, C[]> = {k: 1.5, ...b};\n"
                             "  @d(1) async f({x}: T, y = 2, ...z: number[]): Promise<string> {\n"
                             "    for (const i of z) { if (!i) continue; else y += i; }\n"
                             "    try { return `k:${x}` + (() => this.g[y])(); } catch (e) { throw e; }\n"
                             "  }\n"
                             "}\n"
                             "function g() { class D { m() { switch (b) { case 1: break; } } } }\n"
                             "function broken() { ) }\n";

static SourceFile *find_file(void *program, const char *path)
{
    return program_find_file(program, path);
}

void fuzz(Arena *arena, Text input)
{
    static Program *program;
    static SourceFile *file;
    static Buffer valid;
    if (!file) {
        file = open_source(arena, (Text){SOURCE, sizeof SOURCE - 1}, &program);
        EACH(function, program_unit(program, file)->functions)
            program_body(program, *function);
        codec_encode_unit(&valid, program_unit(program, file));
    }
    Buffer bytes = {0};
    buffer_append(&bytes, valid.data, valid.length);
    damage(&bytes, input);
    bytes.data = xrealloc(bytes.data, bytes.length);
    Unit *unit = codec_decode_unit(file, bytes.data, bytes.length, find_file, program);
    buffer_free(&bytes);
    REQUIRE(unit || input.length);
    if (!unit)
        return;
    EACH(function, unit->functions)
        (*function)->body = codec_stored_body(*function);
    ir_print_unit(&bytes, unit);
    codec_encode_unit(&bytes, unit);
    buffer_free(&bytes);
    unit_free(unit);
}
