/* The Python front end. lowered_text() also checks that putting bodies off changes nothing. */
#include <string.h>

#include "ir/print.h"
#include "tests/support/lowering.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static const struct {
    const char *source, *expected; /* a part of the printed IR */
} lowerings[] = {
    {"k = f'a{{{x!r}:{y:04d}}}' 'b'", "(concat \"a{\" (call repr x) \":\" (format 04d y) \"}b\")"},
    {"k = f'{x=}'", "(concat \"x=\" (call repr x))"},
    {"k = ('a\\x41\\u00e9\\d' r'\\n\\\\')", "(= k \"aA\xc3\xa9\\\\d\\\\n\\\\\\\\\")"},
    {"k = 0x10, 1_000, 0b11, 0o17, 1.5", "(list 16 1000 3 15 1.5)"},
    {"f(a, *b.c(), d=1, **e)", "(call f a (spread (call (. c b))) (named d 1) (spread!named e))"},
    {"k = [*a.b(), *c[0] + d]", "(list (spread (call (. b a))) (spread (+ (index c 0) d)))"},
    {"k = a[:8], a[1, 2], {b}", "(list (slice a _ 8) (index a (list 1 2)) (list!unordered b))"},
    {"k = {a: b for a, b in c if b}", "(collect (each!keys c _ (list a b) (if b (yield b a) _)))"},
    {"k = a if b not in c else 1 < d <= 3", "(? (! (in b c)) a (&& (< 1 d) (<= d 3)))"},
    {"if (a := b): c\nelif d: e", "(if (= a b) (block!flat c) (if d (block!flat e) _))"},
    {"with a() as p, b: del p[1]", "(= p (call a))\nb\n(call (. __delitem__ p) 1)"},
    {"try: a\nexcept (A, B) as e: raise", "(try (block!flat a) _ _ (catch (block!flat (throw _)) e A B))"},
    {"match a:\n case 1 | -2: b\n case _: c",
     "(if (|| (== a 1) (== a (negate 2))) (block!flat b) (block!flat c))"},
    {"match a:\n case P(x=y): b", "(if (instanceof a P) (block!flat (= y (. x a)) b) _)"},
    {"match a:\n case {'k': [v, *r]}: b",
     "(= v (index (index a \"k\") 0)) (= r (slice (index a \"k\") 1 _))"},
    {"def f():\n    a = (b.\n  c)\n    return a", "(function f () (block (= a (. c b)) (return a)))"},
    {"type(a).b = c", "(= (. b a) c)"},
    {"import a.b, c.d as e", "(declare!hoisted a (import a))\n(declare!hoisted e (import c.d))"},
    {"from ..p import x as y", "(declare!hoisted y (. x (import ..p)))"},
    {"@a\n@b(1)\nasync def f(x, /, y=2, *z, k, **n):\n  return await x",
     "(function f (x y=2 z!rest k!named-only n!named-rest) (decorators a (call b 1)) (block (return x)))"},
    {"class A(B[int]):\n P = 'p'\n K = P + ':'",
     "(class A (bases B) P!static=\"p\" K!static=(+ (. P A) \":\"))"},
    {"@dataclass\nclass A:\n a: int = 1\n b: ClassVar[int] = 2", "(class!positional A a=1 b!static=2)"},
    {"class A:\n def __init__(me, r):\n  super().__init__()\n  me.r: Redis = r",
     "(class A r __init__())\n"
     "(function!constructor __init__ (r) (block (call (. __init__ super)) (= (. r this) r)))"},
    {"class A:\n @property\n def k(self):\n  return lambda: self\n @k.setter\n def k(self, v):\n  pass",
     "(class A k())\n(function!getter k () (block (return (function _ () (block (return this))))))"},
    {"class A:\n @staticmethod\n def f(self):\n  return self",
     "(function!static f (self) (block (return self)))"},
    {"class A:\n @abc.abstractmethod\n def f(self):\n  ...", "(function!abstract f () _)"},
    {"def f():\n  g(\n\n@d\ndef h():\n  return 1\n", "(function h () (decorators d) (block (return 1)))"},
    {"def f():\n  a = = 1\ndef h():\n  return 1\n", "(function!broken f ()"},
    {"a = = 1\ndef h():\n  return 1\n", "(gap "},
};

START_TEST(syntax_lowers_to_ir)
{
    const char *text = lowered_text("a.py", lowerings[_i].source);
    ck_assert_msg(strstr(text, lowerings[_i].expected), "%s\ngave\n%s", lowerings[_i].source, text);
}
END_TEST

static const struct {
    const char *annotation, *expected;
} annotations[] = {
    {"'Optional[redis.Redis]'", "record<(. Redis redis)>"},
    {"None | Redis | Pipeline", "record<Redis>"},
    {"Annotated[set[str], Query(a=[1, 2])]", "list(text)!unordered"},
    {"t.Dict[str, List['int']]", "map(list(int))"},
    {"Union[int, str]", "_"},
    {"Any", "_"},
};

START_TEST(annotations_become_types)
{
    const Unit *unit = scratch_unit("a.py", sym_printf("def f(a: %s): pass", annotations[_i].annotation));
    Buffer text = {0};
    ir_print_type(&text, unit->functions.items[0]->parameters.items[0].type);
    ck_assert_str_eq(text.data, annotations[_i].expected);
    buffer_free(&text);
}
END_TEST

START_TEST(strings_and_comments_do_not_mislead_the_outline)
{
    const char *source = "def f(a,\n b):  # it's\n"
                         "    # (\n"
                         "    x = '''\ndef no():\n  pass\n''' + \\\n'#'\n"
                         "# margin\n"
                         "    return f\"{a[\"#\"]:#x}(\"  # )\n"
                         "    # after\n"
                         "class A:\n"
                         "    def g(self):\n"
                         "        def inner():\n"
                         "            pass\n"
                         "    def short(self): return 1\n";
    ck_assert_uint_eq(bodies_put_off("a.py", source), 2);
    ck_assert_ptr_null(strstr(lowered_text("a.py", source), "broken"));
}
END_TEST

START_TEST(the_way_a_file_is_saved_changes_nothing)
{
    Sym clean = sym(lowered_text("a.py", "def f(a):\n    k = '''x\ny'''\n    return k + \\\n  a\n"));
    const char *saved =
        "\xef\xbb\xbf# caf\xe9\r\ndef f(a):\r\n\tk = '''x\r\ny''' # \xe9\r\n\treturn k + \\\r\n  a";
    ck_assert_str_eq(lowered_text("a.py", saved), clean);
}
END_TEST

START_TEST(deep_nesting_costs_only_its_function)
{
    static const char *const shapes[][3] = {
        {"[", "", "]"}, {"a + ", "a", ""}, {"", "a\n if a: b", "\n elif a: b"}};
    Buffer source = {0};
    buffer_puts(&source, "def f():\n ");
    for (size_t part = 0; part < 3; part++)
        for (int i = 0; i < (part == 1 ? 1 : 2 * MAX_NESTING); i++)
            buffer_puts(&source, shapes[_i][part]);
    buffer_puts(&source, "\ndef g():\n return 1\n");
    const Unit *unit = scratch_unit("a.py", source.data);
    buffer_free(&source);
    EACH(function, unit->functions)
        program_body(scratch_program(), *function);
    ck_assert_ptr_nonnull(strstr(unit->functions.items[0]->problem, "nested"));
    ck_assert(!(unit->functions.items[1]->flags & FN_BROKEN));
}
END_TEST

static const struct {
    const char *from, *module, *expected;
} imports[] = {
    {"api/src/shop/views/cart.py", "..keys", "api/src/shop/keys.py"},
    {"api/src/shop/keys.py", ".", "api/src/shop/__init__.py"},
    {"api/src/shop/views/cart.py", "shop.keys", "api/src/shop/keys.py"},
    {"api/src/shop/keys.py", "json", ""},
    {"jobs/run.py", "shop", "api/src/shop/__init__.py"},
    {"jobs/run.py", "helper", "jobs/helper.py"},
    {"jobs/run.py", "common.names", "libs/common/names.py"},
    {"jobs/run.py", "redis", ""},
    {"jobs/run.py", "....helper", ""},
};

START_TEST(imports_resolve_to_files)
{
    static const char *const files[] = {"api/pyproject.toml",
                                        "api/src/shop/__init__.py",
                                        "api/src/shop/keys.py",
                                        "api/src/shop/json.py",
                                        "api/src/shop/views/cart.py",
                                        "jobs/run.py",
                                        "jobs/helper.py",
                                        "jobs/redis.py",
                                        "libs/common/names.py"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch_write(files[i], "\n");
    Program *program = scratch_open(NULL);
    Arena arena = {0};
    FileList found = program_import(program, scratch_file(imports[_i].from), sym(imports[_i].module));
    ck_assert_str_eq(found.count ? found.items[0]->path : "", imports[_i].expected);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, syntax_lowers_to_ir, 0, COUNT_OF(lowerings));
    tcase_add_loop_test(tests, annotations_become_types, 0, COUNT_OF(annotations));
    tcase_add_test(tests, strings_and_comments_do_not_mislead_the_outline);
    tcase_add_test(tests, the_way_a_file_is_saved_changes_nothing);
    tcase_add_loop_test(tests, deep_nesting_costs_only_its_function, 0, 3);
    tcase_add_loop_test(tests, imports_resolve_to_files, 0, COUNT_OF(imports));
}
