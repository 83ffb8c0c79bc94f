#include "tests/support/scratch.h"

#include <check.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

enum { OPEN_FOLDERS = 16 };

static char root[PATH_MAX];
static pid_t owner;
static Program *program;

static int remove_item(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void clean_up(void)
{
    if (getpid() != owner)
        return;
    scratch_close();
    nftw(root, remove_item, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_root(void)
{
    if (!*root) {
        char pattern[] = P_tmpdir "/keylint-test-XXXXXX";
        ck_assert(mkdtemp(pattern) && realpath(pattern, root));
        owner = getpid();
        ck_assert_int_eq(atexit(clean_up), 0);
        ck_assert(chdir(root) == 0 && mkdir(".git", S_IRWXU) == 0);
    }
    return root;
}

void scratch_write_bytes(const char *path, const void *data, size_t size)
{
    scratch_root();
    Error error;
    ck_assert_msg(file_make_parents(path, &error), "%s", error.message);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(data, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void scratch_write(const char *path, const char *text)
{
    scratch_write_bytes(path, text, strlen(text));
}

void scratch_close(void)
{
    program_close(program);
    program = NULL;
}

Program *scratch_open(const ProgramOptions *options)
{
    scratch_root();
    scratch_close();
    Error error;
    program = program_open(options ? options : &(ProgramOptions){.no_cache = true}, &error);
    ck_assert_msg(program, "%s", error.message);
    return program;
}

Program *scratch_program(void)
{
    return program;
}

SourceFile *scratch_file(const char *path)
{
    SourceFile *file = program_find_file(program, path);
    ck_assert_msg(file, "no source is called %s", path);
    return file;
}

Unit *scratch_unit(const char *path, const char *text)
{
    scratch_write(path, text);
    scratch_open(NULL);
    return program_unit(program, scratch_file(path));
}
