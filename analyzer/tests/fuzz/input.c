#include "tests/fuzz/input.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* On the heap and of its exact size, so that reading past the NUL is caught. */
    char *copy = memcpy(xcalloc(size + 1, 1), data, size);
    Arena arena = {0};
    fuzz(&arena, (Text){copy, (uint32_t)size});
    arena_free(&arena);
    free(copy);
    return 0;
}

char *take_line(Arena *arena, Text *input)
{
    size_t length = strcspn(input->data, "\n");
    char *line = arena_strndup(arena, input->data, length);
    length += length < input->length;
    *input = (Text){input->data + length, input->length - (uint32_t)length};
    return line;
}

void damage(Buffer *bytes, Text edits)
{
    struct {
        uint16_t offset;
        char byte;
        uint8_t ends; /* the bytes end here, when this is at its highest */
    } edit;
    for (size_t at = 0; at + sizeof edit <= edits.length && bytes->length; at += sizeof edit) {
        memcpy(&edit, edits.data + at, sizeof edit);
        size_t offset = edit.offset % bytes->length;
        bytes->data[offset] = edit.byte;
        if (edit.ends == UINT8_MAX)
            bytes->length = offset;
    }
}

static char folder[] = P_tmpdir "/keylint-fuzz-XXXXXX";

static void remove_folder(void)
{
    rmdir(folder);
}

const char *empty_folder(void)
{
    static bool made;
    if (!made)
        REQUIRE(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0);
    made = true;
    return folder;
}

SourceFile *open_source(Arena *arena, Text input, Program **program)
{
    static SourceFile *previous;
    static Program *opened;
    Error error;
    if (!opened && empty_folder())
        opened = program_open(&(ProgramOptions){.jobs = 1, .no_cache = true}, &error);
    REQUIRE(opened);
    *program = opened;
    if (previous)
        program_reload(opened, previous->path);
    previous = NULL;
    const char *path = arena_printf(arena, "input%.8s", path_extension(take_line(arena, &input)));
    if (!project_reads(path))
        return NULL;
    program_overlay(opened, (Overlay){path, input.data, input.length});
    return previous = program_find_file(opened, path);
}
