/* The Go front end: syntax, types, put-off bodies and imports. */
#include <string.h>

#include "frontend/frontend.h"
#include "ir/print.h"
#include "project/program.h"
#include "tests/support/lowering.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

typedef struct {
    const char *source, *ir;
} Example;

static const Example STATEMENTS[] = {
    {"Load[User](a); c.Load[*p.User](a, b)", "(call Load a) (call (. Load c) a b)"},
    {"k := 1; table[k](a); table[\"a\"]()", "(call (index table k) a) (call (index table \"a\"))"},
    {"f((*T)(k), []byte(k), string(k), K(k))", "(call f (cast k) (cast k) (cast k) (call K k))"},
    {"k := 1; f(new(k), new(k.id), new(p.T))", "(call f k (. id k) (record))"},
    {"f(new(\"a\"), new(g(1)), new(2), new([]int))", "(call f \"a\" (call g 1) 2 (list))"},
    {"string := g; string(k)", "(call string k)"},
    {"f(a...); b = x[1:]; c = x[:]", "(call f (spread a)) (= b (slice x 1 _)) (= c x)"},
    {"a, b = b, a; i++; x &^= 2; _ = q", "(= (list a b) (list b a)) (+= i 1) (= x (opaque x 2)) q)"},
    {"v, ok := m[k]", "(index m k)) (declare!reuses (list v ok) (list value@"},
    {"c <- 1; f(<-c)", "(= (index c _) 1) (call f (index c (opaque)))"},
    {"f(\"a\\t\\x41\\u0042\", `a\\n`, ':', 0x10)", "(call f \"a\\x09AB\" \"a\\\\n\" \":\" 16)"},
    {"f([]*P{{1}, {X: 3}})", "(list (record (pair _ 1)) (record (pair \"X\" 3)))"},
    {"f(map[string][]int{k: {1}}, &T{k: k})", "(record (pair k (list 1))) (record (pair \"k\" k))"},
    {"f([]byte{0x41, ':'}, make([]byte, 0, 9))", "(concat \"A\" \":\") \"\")"},
    {"f(make([]string, 0), new(T), &x); panic(e)", "(call f (list) (record) (address x)) (throw e)"},
    {"if x := f(); x { a() } else { b() }",
     "(block (declare x (call f)) (if x (block (call a)) (block (call b))))"},
    {"switch k { default: b(); case 1, 2: a() }",
     "(if (|| (== k 1) (== k 2)) (block (call a)) (block (call b)))"},
    {"switch { case a: break }", "(switch true (case (block (if a (block (break)) _) (break))))"},
    {"switch { case a: fallthrough; case b: }",
     "(switch true (case (block) a) (case (block (block) (break)) b))"},
    {"switch v := x.(type) { case string: f(v) }",
     "(if (opaque x) (block (declare v (cast x)) (block (call f v))) _)"},
    {"select { case <-a: f(); case b <- 1: }", "(block (call f))) (block (= (index b _) 1) (block)))"},
    {"for i := 0; i < 3; i++ {}", "(block (declare i 0) (loop (< i 3) (block) (+= i 1)))"},
    {"for a {}; for {}; for _, v := range m {}",
     "(loop a (block) _) (loop _ (block) _) (each m _ v (block))"},
    {"L: for { break L }", "(label L) (loop _ (block (goto L@end)) _) (label L@end)"},
    {"a(); defer b(); c()", "(call a) (try (block!flat (call c)) _ (call b))"},
    {"if a { defer func() {}() }; g()", "(call g)) _ (block!flat (if deferred@"},
};

static const Example FILES[] = {
    {"const (\nA = iota\nB\n_\nC, D = \"x\", iota\n)", "(declare!fixed B 1)\n(declare!fixed _ 2)\n"},
    {"var a, b = 1, 2", "(declare a 1)\n(declare b 2)"},
    {"var a, b = f()", "(list a b) (call f))"},
    {"import \"github.com/redis/go-redis/v9\"", "(declare redis (import github.com/redis/go-redis/v9))"},
    {"import \"github.com/valkey-io/valkey-go\"", "(declare valkey "},
    {"import \"gopkg.in/yaml.v3\"", "(declare yaml "},
    {"import \"k8s.io/api/core/v1\"", "(declare v1 "},
    {"import (\nr \"a/b\"\n. \"c\"\n_ \"d\"\n)", "(declare r (import a/b))\n(import-all (import c))\n"},
    {"func (s *S[T]) M() {}\ntype S[T any] struct { *r.C; a, b int }", "(bases (. C r)) C!embedded a b M())"},
    {"type I interface { io.R; Get(k string) }", "(class!interface I (bases (. R io)) Get())"},
    {"func (s S) M() { go func() { s.f() }() }", "(call (. f this))"},
    {"func (n *N) M() { n = n.next }", "(declare n this) (= n (. next n))"},
    {"func (n N) M() { f(func(n int) { g(n) }) }", "(call g n)"},
    {"func f(int, ...string) (v T, err error) { return }",
     "(_ _!rest) (block (declare v _) (declare err _) (return (list v err)))"},
    {"func f() (v T) { defer g(); return 1 }", "(= v 1) (return v)"},
};

static void assert_lowers(const char *source, const char *ir)
{
    const char *lowered = lowered_text("a.go", sym_printf("package p\n%s\n", source));
    ck_assert_msg(strstr(lowered, ir) && !strstr(lowered, "broken") && !strstr(lowered, "(gap"), "%s",
                  lowered);
}

START_TEST(statements_and_expressions_lower)
{
    assert_lowers(sym_printf("func f() {\n%s\n}", STATEMENTS[_i].source), STATEMENTS[_i].ir);
}
END_TEST

START_TEST(declarations_lower)
{
    assert_lowers(FILES[_i].source, FILES[_i].ir);
}
END_TEST

START_TEST(parameters_have_their_types)
{
    const Unit *unit =
        scratch_unit("a.go", "package p\nfunc f(a []byte, b uint16, c map[K]string, d *r.C[T]) {}");
    const Parameter *parameters = unit->functions.items[0]->parameters.items;
    ck_assert_int_eq(parameters[0].type->kind, T_TEXT);
    ck_assert(parameters[1].type->bits == 16 && parameters[1].type->flags == TF_UNSIGNED);
    ck_assert(parameters[2].type->flags == TF_UNORDERED && parameters[2].type->element->kind == T_TEXT);
    ck_assert(parameters[3].type->flags == TF_POINTER && parameters[3].type->reference->kind == N_FIELD);
    ck_assert_str_eq(parameters[3].type->name, "C");
}
END_TEST

START_TEST(bodies_are_put_off_whatever_they_hold)
{
    const char *source = "package p\r\n"
                         "func a(x struct{}) interface{} { return \"}\" + `\r\nfunc }` /* } */ } // {\r\n"
                         "func external()\r\n"
                         "func (s *S) b(\r\n\tf func(),\r\n) { _ = '}' }\r\n";
    ck_assert_uint_eq(bodies_put_off("a.go", source), 2);
    ck_assert_ptr_nonnull(strstr(lowered_text("a.go", source), "(+ \"}\" \"\\x0afunc }\")"));
}
END_TEST

START_TEST(a_syntax_error_costs_one_function)
{
    const char *lowered = lowered_text("a.go", "package p\nfunc a() { x := := }\nfunc b() { c() }\n");
    ck_assert_ptr_nonnull(strstr(lowered, "(function!broken a"));
    ck_assert_ptr_nonnull(strstr(lowered, "(function b () (block (call c)))"));
}
END_TEST

START_TEST(a_long_switch_is_not_deep)
{
    Buffer source = {0};
    buffer_puts(&source, "func f() { switch k {\n");
    for (int arm = 0; arm < 2 * MAX_NESTING; arm++)
        buffer_printf(&source, "case %d: g()\n", arm);
    buffer_puts(&source, "} }");
    assert_lowers(source.data, "(== k 1999)");
    buffer_free(&source);
}
END_TEST

static Sym resolved(const char *from, const char *module)
{
    Arena arena = {0};
    Program *program = scratch_open(NULL);
    FileList files = go_frontend.resolve_import(program, &arena, scratch_file(from), sym(module));
    Sym paths = SYM("");
    EACH(file, files)
        paths = sym_printf("%s%s%s", paths, *paths ? " " : "", (*file)->path);
    arena_free(&arena);
    return paths;
}

static void write_sources(const char *const *paths)
{
    for (; *paths; paths++)
        scratch_write(*paths, "package p\n");
}

START_TEST(imports_resolve_through_modules)
{
    scratch_write("app/go.mod", "// a module\r\nmodule \"example.com/app/v2\" // ours\r\n"
                                "replace (\r\n\texample.com/old v1.0.0 => ../fork\r\n)\r\n");
    scratch_write("lib/go.mod", "module shared\n");
    write_sources((const char *[]){"app/main.go", "app/keys/a.go", "app/keys/b.go", "app/keys/a_test.go",
                                   "app/json/a.go", "lib/x/a.go", "fork/a.go",
                                   "app/vendor/example.com/dep/a.go",
                                   "app/vendor/github.com/redis/go-redis/v9/a.go", NULL});
    ck_assert_str_eq(resolved("app/main.go", "example.com/app/v2/keys"), "app/keys/a.go app/keys/b.go");
    ck_assert_str_eq(resolved("app/keys/a.go", "example.com/app/v2"), "app/main.go");
    ck_assert_str_eq(resolved("app/main.go", "shared/x"), "lib/x/a.go");
    ck_assert_str_eq(resolved("app/main.go", "example.com/old"), "fork/a.go");
    ck_assert_str_eq(resolved("app/main.go", "example.com/dep"), "app/vendor/example.com/dep/a.go");
    ck_assert_str_eq(resolved("app/main.go", "github.com/redis/go-redis/v9"), "");
    ck_assert_str_eq(resolved("app/main.go", "example.com/other/keys"), "");
    ck_assert_str_eq(resolved("app/main.go", "encoding/json"), "");
}
END_TEST

START_TEST(imports_resolve_by_folder_with_no_module)
{
    write_sources((const char *[]){"cmd/main.go", "pkg/keys/a.go", "redis/a.go", "sql/a.go", NULL});
    ck_assert_str_eq(resolved("cmd/main.go", "example.com/app/pkg/keys"), "pkg/keys/a.go");
    ck_assert_str_eq(resolved("cmd/main.go", "github.com/go-redis/redis"), "");
    ck_assert_str_eq(resolved("cmd/main.go", "database/sql"), "");
}
END_TEST

START_TEST(a_package_may_be_named_unlike_its_folder)
{
    scratch_write("go.mod", "module app\n");
    scratch_write("cache-keys/a.go", "/* package no */\n// Package names.\npackage names\n");
    assert_lowers("import \"app/cache-keys\"\nvar k = names.User", "(declare names (import app/cache-keys))");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, statements_and_expressions_lower, 0, COUNT_OF(STATEMENTS));
    tcase_add_loop_test(tests, declarations_lower, 0, COUNT_OF(FILES));
    tcase_add_test(tests, parameters_have_their_types);
    tcase_add_test(tests, bodies_are_put_off_whatever_they_hold);
    tcase_add_test(tests, a_syntax_error_costs_one_function);
    tcase_add_test(tests, a_long_switch_is_not_deep);
    tcase_add_test(tests, imports_resolve_through_modules);
    tcase_add_test(tests, imports_resolve_by_folder_with_no_module);
    tcase_add_test(tests, a_package_may_be_named_unlike_its_folder);
}
