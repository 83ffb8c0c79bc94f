/* The lexical index: words, seeds and definitions. */
#include <string.h>

#include "base/buffer.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static Arena arena;

static void free_arena(void)
{
    arena_free(&arena);
}

/* In these sources, each name that starts with `yes` is a definition, and no name that starts with `no`. */
static const struct {
    const char *path, *text;
} samples[] = {
    {"a.c", "#define yesA 1\n#  define yesB(x) \\\n noA(x) {\n"
            "int noB(int noC, char *noD);\nstatic const char *yesC = \"x\", yesD[4];\n"
            "typedef struct yesE { int noE; } yesF;\nenum { yesG, yesH = 2 };\n"
            "static int (*yesI)(void);\n"
            "static char *\nyesJ(int a, /* ( */\n     int b)\n{\n    int noF = noG(a);\n"
            "    if (noH(b)) {\n        noI(\"}\");\n    }\n    char noJ = '}';\n}\n"
            "int yesK(a)\nint a;\n{\n}\n/* int noK() { */\n"
            "#ifdef X\nvoid yesL(int a) {\n#else\nvoid yesL(void) {\n#endif\n}\nint yesM;\n"},
    {"a.cpp",
     "namespace app {\n  const std::string yesA{\"x\"};\n  class API yesB final : public Base {\n"
     "    yesB(int a) : m(a) {}\n    auto yesC() const noexcept -> std::vector<int> { noA(); }\n"
     "    void noB() const;\n  };\n  int Store::yesD(int a) const { int noC = 1; return noD(a); }\n}\n"},
    {"a.py",
     "yesA = noA(noB=1)\nyesB: int = 2\nif x:\n    yesC, yesD = 1, 2\nclass yesE(Base):\n"
     "    yesF = 1\n    async def yesG(\n        self, noC,\n    ):\n        noD = noE()\n"
     "        '''\ndef noF():\n'''\n        global yesH\n        noG = 1\n    yesI = 2\n# def noH():\n"},
    {"a.php", "<?php\nconst yesA = 1, yesB = 2;\ndefine( 'yesC', noA() );\n$yesD = 1;\n"
              "final class yesE extends noB {\n  const string yesF = 'a';\n"
              "  #[Pure] public function &yesG($noC) {\n    $noD = $this->noE();\n"
              "    $GLOBALS['yesH'] = 1;\n  }\n}\n?>\n<p>it's <?php function yesI() {} ?>\n"},
    {"a.go", "package p\nconst yesA = 1\nvar (\n\tyesB, yesC = noA(), 2\n\tyesD map[int]int\n)\n"
             "type yesE struct {\n\tnoB int\n}\nfunc (s *yesE) yesF(a int) interface{} {\n"
             "\tvar noC = noD(a)\n\tnoE()\n}\nfunc yesG[T any]() {}\nconst (\n\tyesH = iota\n\tyesI\n)\n"},
    {"a.ts", "export const yesA = noA(`${x}`), yesB = /[/*'(]/\nexport default async function* yesC() {\n"
             "  const noB = noC(1)\n  noD(2)\n  if (noE(3)) {}\n  const yesD = async (a) => a\n}\n"
             "class yesE {\n  async yesF<T>(a: T): Promise<Array<T>> {}\n  yesG = a => a\n"
             "  private yesH(a = noF()): string | null {}\n  yesI: Handler = (a) => a\n}\n"
             "module.exports = { yesJ() {}, yesK: function () {}, 'yesL': (a): T => a, noG: 1 }\n"
             "exports.yesM = noH\nE.prototype.yesN = noI\ninterface yesO {}\n"},
};

static void check_sample(const char *path, const char *text)
{
    scratch_write(path, text);
    Program *program = scratch_open(NULL);
    Language language = scratch_file(path)->language;
    for (int letter = 'A'; letter <= 'Z'; letter++) {
        Sym yes = sym_printf("yes%c", letter);
        Sym no = sym_printf("no%c", letter);
        unsigned expected = strstr(text, yes) != NULL;
        ck_assert_msg(program_defining(program, language, yes).count == expected, "%s: %s", path, yes);
        ck_assert_msg(program_mentioning(program, language, yes).count == expected, "%s: %s", path, yes);
        ck_assert_msg(!program_defining(program, language, no).count, "%s: %s", path, no);
    }
}

START_TEST(definitions_are_told_from_uses)
{
    check_sample(samples[_i].path, samples[_i].text);
}
END_TEST

START_TEST(line_endings_and_a_bom_change_nothing)
{
    static const char *const endings[] = {"\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        Buffer text = {0};
        buffer_puts(&text, "\xEF\xBB\xBF");
        for (const char *at = samples[_i].text; *at; at++)
            buffer_append(&text, *at == '\n' ? endings[i] : at, *at == '\n' ? strlen(endings[i]) : 1);
        check_sample(samples[_i].path, buffer_finish(&text, &arena));
    }
}
END_TEST

static const struct {
    const char *path, *text;
    bool seed;
} seeds[] = {
    {"a.py", "import redis\n", true},
    {"a.py", "# uses redis\ndef f():\n    \"\"\"Reads redis.\"\"\"\n    redistribute()\n", false},
    {"a.py", "x = f'''\n# {redis.get(k)}\n'''\n", true},
    {"a.c", "/*\n * redis\n */\n// redis\nint a;\n", false},
    {"a.c", "#include <hiredis/hiredis.h>\nvoid f(redisContext *c);\n", true},
    {"a.js", "const r = require('redis')\n", true},
    {"a.js", "const a = /[/*]/\nredis.get(k)\n/* x */\n", true},
    {"a.js", "import {get} from 'redis'\n", true},
    {"a.js", "const name = 'redis'\nservices[name].get(k)\n", true},
    {"a.js", "log.warn('redis is down') // as redis often is\n", false},
    {"a.js", "const a = `it is ${redis.get(k)}`\n", true},
    {"a.go", "import (\n\t\"example.com/redis\"\n)\n", true},
    {"a.php", "<?php return array('a' => 1, 'clear_cache' => 'Clear the cache');\n", false},
    {"a.jsx", "const a = <p>http://x {redis.get(k)}</p>\n", true},
    {"a.php", "<style>\n#id { color: <?= $redis->get($k) ?> }\n", true},
};

START_TEST(seeds_have_cache_words_outside_comments)
{
    scratch_write(seeds[_i].path, seeds[_i].text);
    ck_assert_uint_eq(program_seeds(scratch_open(NULL), &arena).count, seeds[_i].seed);
}
END_TEST

START_TEST(mentions_are_whole_words_in_path_order)
{
    scratch_write("b.php", "<?php $key = 1;\n// keylint: ignore[x] y\n");
    scratch_write("a/z.php", "<?php add_action('init', 'key');");
    scratch_write("c.php", "<?php $keys = 1;");
    scratch_write("d.py", "key = 1");
    scratch_write("tests/e.php", "<?php function key() {}");
    Program *program = scratch_open(NULL);
    FileList found = program_mentioning(program, LANG_PHP, SYM("$key"));
    ck_assert_uint_eq(found.count, 2);
    ck_assert_str_eq(found.items[0]->path, "a/z.php");
    ck_assert_str_eq(found.items[1]->path, "b.php");
    ck_assert_uint_eq(program_mentioning(program, LANG_PHP, SYM("keylint")).count, 1);
    found = program_defining(program, LANG_PHP, SYM("key"));
    ck_assert_uint_eq(found.count, 2);
    ck_assert_str_eq(found.items[1]->path, "tests/e.php");
}
END_TEST

START_TEST(a_seed_on_its_own_line_survives_any_noise_before_it)
{
    static const char *const paths[] = {"a.c", "a.php", "a.go", "a.js"};
    static const char *const pieces[] = {"(", ")",  "{", "}", "'", "\"", "`", "\\", "a/*",  "*/", "//",
                                         "#", "\n", " ", "x", "=", ":",  "<", ">",  "\xFF", "?>"};
    enum { ROUNDS = 200, PIECES = 40 };
    unsigned state = 1;
    scratch_write(paths[_i], "");
    Program *program = scratch_open(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        Buffer text = {0};
        for (int i = 0; i < PIECES; i++)
            buffer_puts(&text, pieces[(size_t)rand_r(&state) % COUNT_OF(pieces)]);
        buffer_puts(&text, "\n\nredisCommand(redis)\n/* */");
        program_overlay(program, (Overlay){paths[_i], text.data, text.length});
        ck_assert_msg(program_seeds(program, &arena).count == 1, "%s", text.data);
        buffer_free(&text);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_loop_test(tests, definitions_are_told_from_uses, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, line_endings_and_a_bom_change_nothing, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, seeds_have_cache_words_outside_comments, 0, COUNT_OF(seeds));
    tcase_add_test(tests, mentions_are_whole_words_in_path_order);
    tcase_add_loop_test(tests, a_seed_on_its_own_line_survives_any_noise_before_it, 0, 4);
}
