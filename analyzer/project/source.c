/* A file's text as everything else sees it, and the lines and columns in it. */
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "project/state.h"

enum { SAMPLE_BYTES = 64 * 1024 };

typedef struct Lines {
    uint32_t count;
    uint32_t starts[];
} Lines;

const char *utf16_encoding(const char *text, size_t length)
{
    if (length < 4)
        return NULL;
    if (memcmp(text, "\xFF\xFE", 2) == 0 || (text[0] && !text[1] && text[2] && !text[3]))
        return "UTF-16LE";
    if (memcmp(text, "\xFE\xFF", 2) == 0 || (!text[0] && text[1] && !text[2] && text[3]))
        return "UTF-16BE";
    return NULL;
}

static bool convert_to_utf8(Buffer *text, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    Buffer converted = {.data = xcalloc(text->length * 2 + 1, 1), .capacity = text->length * 2 + 1};
    char *from = text->data;
    char *to = converted.data;
    size_t left = text->length;
    size_t room = converted.capacity - 1;
    bool done = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    converted.length = (size_t)(to - converted.data);
    buffer_free(text);
    *text = converted;
    return done;
}

/* Leaves UTF-8 with no BOM, in which a newline ends each line. */
static bool normalise(Buffer *text)
{
    const char *encoding = utf16_encoding(text->data, text->length);
    if (encoding && !convert_to_utf8(text, encoding)) {
        errno = EILSEQ;
        return false;
    }
    size_t bom = bom_length(text->data, text->length);
    if (bom) {
        text->length -= bom;
        memmove(text->data, text->data + bom, text->length + 1);
    }
    char *end = text->data + text->length;
    for (char *at = text->data; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        if (at[1] != '\n')
            *at = '\n';
    return true;
}

static ReadResult read_disk(const Program *program, const char *path, Buffer *text)
{
    int descriptor = openat(program->scope.root_descriptor, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return READ_FAILED;
    struct stat status;
    ReadResult result = READ_FAILED;
    errno = EINVAL;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        bool too_large = status.st_size > MAX_SOURCE_BYTES;
        if (descriptor_read(descriptor, text, too_large ? SAMPLE_BYTES : (size_t)status.st_size))
            result = too_large ? READ_TOO_LARGE : READ_WHOLE;
    }
    int cause = errno;
    close(descriptor);
    errno = cause;
    return result;
}

ReadResult source_read(const Program *program, const char *path, Buffer *text)
{
    text->length = 0;
    buffer_append(text, "", 0);
    const Edit *edit = edit_of(program, path);
    ReadResult result = READ_WHOLE;
    if (!edit) {
        result = read_disk(program, path, text);
    } else if (edit->kind == EDIT_REMOVED) {
        errno = ENOENT;
        result = READ_FAILED;
    } else {
        result = edit->text.length > MAX_SOURCE_BYTES ? READ_TOO_LARGE : READ_WHOLE;
        buffer_append(text, edit->text.data, result == READ_WHOLE ? edit->text.length : SAMPLE_BYTES);
    }
    return result == READ_WHOLE && !normalise(text) ? READ_FAILED : result;
}

Sym read_problem(ReadResult result, int cause)
{
    if (result == READ_TOO_LARGE)
        return sym_printf("the file is larger than the limit of %d MiB", MAX_SOURCE_BYTES >> 20);
    if (result == READ_FAILED && cause == EILSEQ)
        return SYM("the file starts as UTF-16 but is not valid UTF-16");
    return result == READ_FAILED ? sym_printf("the file cannot be read: %s", strerror(cause)) : NULL;
}

static Text read_into(const Program *program, Arena *arena, const char *path)
{
    Buffer buffer = {0};
    Text text = {0};
    if (source_read(program, path, &buffer) == READ_WHOLE)
        text = (Text){arena_strndup(arena, buffer.data, buffer.length), (uint32_t)buffer.length};
    buffer_free(&buffer);
    return text;
}

void note_content(SourceFile *file, uint64_t content)
{
    uint64_t known = 0;
    if (content && !atomic_compare_exchange_strong(&file->state->content, &known, content) &&
        known != content)
        file->state->program->is_unsettled = true;
}

Text program_read(const Program *program, Arena *arena, const char *path)
{
    note_question(program, ASKED_PATH, 0, path);
    return read_into(program, arena, path);
}

Text source_peek(SourceFile *file, Arena *arena)
{
    overhear((Question){.kind = ASKED_TEXT, .subject = file->path});
    Text text = read_into(file->state->program, arena, file->path);
    note_content(file, text.data ? hash_bytes(text.data, text.length) : 0);
    return text;
}

Text source_text(SourceFile *file)
{
    FileState *state = file->state;
    overhear((Question){.kind = ASKED_TEXT, .subject = file->path});
    if (!state->has_text) {
        pthread_mutex_lock(&state->text_lock);
        if (!state->has_text) {
            ReadResult result = source_read(state->program, file->path, &state->text);
            state->text_problem = read_problem(result, errno);
            if (state->text_problem)
                state->text.data[state->text.length = 0] = '\0';
            else
                note_content(file, hash_bytes(state->text.data, state->text.length));
            state->has_text = true;
        }
        pthread_mutex_unlock(&state->text_lock);
    }
    return (Text){state->text.data, (uint32_t)state->text.length};
}

uint64_t text_version(SourceFile *file)
{
    file->state->is_consulted = true;
    if (!file->state->content)
        source_text(file);
    return file->state->text_problem ? 0 : file->state->content;
}

void source_forget(SourceFile *file)
{
    FileState *state = file->state;
    buffer_free(&state->text);
    free(state->lines);
    state->lines = NULL;
    state->has_text = false;
    state->content = 0;
}

/* Gives the number of lines, and their starts if there is a place for them. */
static uint32_t find_lines(Text text, uint32_t *starts)
{
    uint32_t count = 1;
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, '\n', (size_t)(end - at))); at++, count++)
        if (starts)
            starts[count] = (uint32_t)(at + 1 - text.data);
    return count;
}

static const Lines *lines_of(SourceFile *file)
{
    Lines *lines = file->state->lines;
    if (lines)
        return lines;
    Text text = source_text(file);
    Lines *found = xcalloc(1, sizeof *found + find_lines(text, NULL) * sizeof(uint32_t));
    found->count = find_lines(text, found->starts);
    if (atomic_compare_exchange_strong(&file->state->lines, &lines, found))
        return found;
    free(found);
    return lines;
}

/* A byte that starts no whole UTF-8 sequence, as in Latin-1, is a character by itself. */
static uint32_t character_length(const char *at)
{
    uint32_t length = (uint32_t)__builtin_clz(~((uint32_t)(uint8_t)*at << 24));
    if (length < 2 || length > 4)
        return 1;
    for (uint32_t i = 1; i < length; i++)
        if ((at[i] & 0xC0) != 0x80)
            return 1;
    return length;
}

Position source_position(SourceFile *file, uint32_t offset)
{
    Text text = source_text(file);
    const Lines *lines = lines_of(file);
    offset = MIN(offset, text.length);
    uint32_t low = 0;
    for (uint32_t high = lines->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (lines->starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    Position position = {low + 1, 1, 1};
    for (uint32_t at = lines->starts[low]; at < offset;) {
        uint32_t length = character_length(text.data + at);
        position.column++;
        position.utf16_column += length == 4 ? 2 : 1;
        at += length;
    }
    return position;
}

Span source_line(SourceFile *file, uint32_t line)
{
    Text text = source_text(file);
    const Lines *lines = lines_of(file);
    if (!line || line > lines->count)
        return (Span){text.length, text.length};
    Span span = {lines->starts[line - 1], line < lines->count ? lines->starts[line] - 1 : text.length};
    if (span.end > span.start && text.data[span.end - 1] == '\r')
        span.end--;
    return span;
}
