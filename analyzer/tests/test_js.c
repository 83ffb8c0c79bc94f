/* The JavaScript and TypeScript front end: what syntax lowers to, and which bodies are put off. */
#include <string.h>

#include "base/buffer.h"
#include "tests/support/lowering.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static const struct {
    const char *path, *source, *ir;
} lowerings[] = {
    {"a.js", "import d, {a as b} from 'm'",
     "(declare!fixed d (. default (import m)))\n(declare!fixed b (. a (import m)))"},
    {"a.js", "const {a: b} = require('m')", "(declare!fixed b (. a (import m)))"},
    {"a.js", "export const {a, b: [c = 1]} = x", "(= (. a exports) a)\n(= (. c exports) c)"},
    {"a.js", "export * from './x'; export {a as b} from './y'",
     "(import-all (import ./x))\n(= (. b exports) (. a (import ./y)))"},
    {"a.js", "module.exports = {a}", "(= exports (record (pair \"a\" a)))"},
    {"a.js", "f(); function f() {}", "(declare f function)\n(call f)"},
    {"a.js", "k = `a\\u0041${b}:`", "(concat \"aA\" b \":\")"},
    {"a.js", "sql`a${b}`", "(call sql (concat \"a\" b))"},
    {"a.js", "const [, b] = x", "(list (list) b)"},
    {"a.js", "for (k in x) f(); for (v of x) f()", "(each x k _ (call f))\n(each x _ v (call f))"},
    {"a.js", "delete a.b; void f()", "(= (. b a) null)\n(block (call f) null)"},
    {"a.js", "o: for (;;) break o", "(goto o) _)) (label o)"},
    {"a.jsx", "x = <A b={c}>it's {d}</A>", "(opaque (opaque A (opaque (opaque c))) (opaque d))"},
    {"a.js", "function K(c) {} K.prototype.get = function () {}; util.inherits(K, B)",
     "(class K (bases B) K() get())"},
    {"a.js", "class A { static p = 1; get a() {} set a(v) {} h = () => 1 }",
     "(class A p!static=1 a() set a() h())"},
    {"a.ts", "class A { constructor(private c: C) { f() } }", "(block (= (. c this) c) (call f))"},
    {"a.ts", "class A { @Memo(1) m() {} }", "(decorators (call @method (call Memo 1) \"m\"))"},
    {"a.ts", "enum E { A, B = 5, C }", "(record (pair \"A\" 0) (pair \"B\" 5) (pair \"C\" 6))"},
    {"a.ts", "type C = ReturnType<typeof createClient>", "(class!interface C (bases (call createClient)))"},
    {"a.ts", "const U = f(); type U = G; g()", "(declare!fixed U (call f))\n(call g)"},
    {"a.ts", "namespace N { export const k = 1 }", "(= (. k exports) k) exports)"},
    {"a.js", "f(); exports.a = exports.b = void 0; (0, m.g)()", "(call f)\n(call (. g m))"},
    {"a.js", "const m = __importDefault(require('m')); __exportStar(require('./s'), exports)",
     "(declare!fixed m (import m))\n(import-all (import ./s))"},
    {"a.js", "Object.defineProperty(exports, 'x', {get: function () { return m.x }})",
     "(= (. x exports) (call (function get ()"},
    {"a.js", "let A = A_1 = class {}", "(declare A class)\n(= A_1 A)"},
    {"a.js", "(function (E) { E[E['A'] = 0] = 'A'; })(E || (exports.E = E = {}))",
     "(= E (record (pair \"A\" 0)))\n(= (. E exports) E)"},
    {"a.js", "function f() { return __awaiter(this, void 0, void 0, function* () { return yield g() }) }",
     "(return (call (function _ () (block (return (call g))))))"},
};

START_TEST(syntax_lowers_to_its_ir)
{
    const char *ir = lowered_text(lowerings[_i].path, lowerings[_i].source);
    ck_assert_msg(strstr(ir, lowerings[_i].ir), "%s\nlacks\n%s", ir, lowerings[_i].ir);
}
END_TEST

static const struct {
    const char *path, *source;
    TypeKind kind;
    const char *name;
} typings[] = {
    {"a.ts", "function f(a: Promise<string | null>) {}", T_TEXT, NULL},
    {"a.ts", "function f(a: readonly number[]) {}", T_LIST, NULL},
    {"a.ts", "function f(a: Record<string, User>) {}", T_MAP, NULL},
    {"a.ts", "function f(a: string | number) {}", T_UNKNOWN, NULL},
    {"a.ts", "function f(a?: redis.Client<M>) {}", T_RECORD, "Client"},
    {"a.ts", "class A { constructor(@Inject(TOKEN) a) {} }", T_RECORD, "TOKEN"},
    {"a.js", "/** @param {number} b\n * @param {import('ioredis').Redis} a */\nconst f = (a, b) => 1",
     T_RECORD, "Redis"},
    {"a.js",
     "let A = class { constructor(a) {} }; A = __decorate([__metadata('design:paramtypes', [m.Cache])], A)",
     T_RECORD, "Cache"},
};

START_TEST(a_parameter_has_its_stated_type)
{
    const Unit *unit = scratch_unit(typings[_i].path, typings[_i].source);
    const Type *type = unit->functions.items[0]->parameters.items[0].type;
    ck_assert_ptr_nonnull(type);
    ck_assert_int_eq(type->kind, typings[_i].kind);
    ck_assert_pstr_eq(type->name, typings[_i].name);
}
END_TEST

static const struct {
    const char *path, *source;
    unsigned put_off;
} outlines[] = {
    {"a.js", "function f() { return /[}'/]/.test(a / b) + `}${{a: '`'}}` } // }\nfunction g() { h() }", 2},
    {"a.js", "function f() { if (a) /}/.test(b); i++ / 2 }", 1},
    {"a.jsx", "const f = () => { return <a b='}'>it's // {c} <i/></a> }", 1},
    {"a.js", "if (a) { f() } class A extends g() { m() { f() } }", 1},
    {"a.js", "const f = (a) => g(() => { h() }), i = () => { j() }", 1},
    {"a.js", "function f(a = () => { g() }) { h() }", 1},
    {"a.ts", "function f(a: () => {b: B}): Promise<{c: C}> { g() }", 1},
    {"a.ts", "interface I { a: A } enum E { A } class C<T> { @D(() => { f() }) m(): void { g(a! / 2) } }", 1},
    {"a.tsx", "const f = <T,>(a: T) => { return <A<T> b={a} /> }", 1},
};

START_TEST(the_outline_finds_outermost_bodies)
{
    ck_assert_uint_eq(bodies_put_off(outlines[_i].path, outlines[_i].source), outlines[_i].put_off);
    ck_assert_ptr_null(strstr(lowered_text(outlines[_i].path, outlines[_i].source), "broken"));
}
END_TEST

START_TEST(a_syntax_error_costs_one_function)
{
    Unit *unit = scratch_unit("a.ts", "function f() { a = = 1 }\nfunction g() { return 1 }\n");
    EACH(function, unit->functions)
        program_body(scratch_program(), *function);
    ck_assert(unit->functions.items[0]->flags & FN_BROKEN);
    ck_assert(!(unit->functions.items[1]->flags & FN_BROKEN));
    ck_assert_uint_eq(unit->gaps.count, 0);
}
END_TEST

static const char *const beyond_the_grammar[][2] = {
    {"a.ts", "async function f() { return await db.$queryRaw<{ n: number }[]>`select 1` }\n"},
    {"a.tsx", "function f() { return <b>name & description</b> }\n"},
    {"a.ts", "export type * from './b';\nfunction f() { return 1 }\n"},
};

START_TEST(valid_syntax_that_the_grammar_lacks_is_read)
{
    Unit *unit = scratch_unit(beyond_the_grammar[_i][0], beyond_the_grammar[_i][1]);
    program_body(scratch_program(), unit->functions.items[0]);
    ck_assert(!(unit->functions.items[0]->flags & FN_BROKEN));
    ck_assert_uint_eq(unit->gaps.count, 0);
}
END_TEST

START_TEST(deep_nesting_is_reported)
{
    Buffer source = {0};
    buffer_puts(&source, "function f() { return ");
    for (int i = 0; i < 4 * MAX_NESTING; i++)
        buffer_putc(&source, i < 2 * MAX_NESTING ? '[' : ']');
    buffer_puts(&source, " }");
    Function *function = scratch_unit("a.js", source.data)->functions.items[0];
    program_body(scratch_program(), function);
    ck_assert_ptr_nonnull(strstr(function->problem, "nested"));
    buffer_free(&source);
}
END_TEST

static const char *const project[][2] = {
    {"tsconfig.base.json", "{\"compilerOptions\": { // aliases\n"
                           "\"paths\": {\"@/*\": [\"app/src/*\"], \"@/db/*\": [\"app/db/*\"],},}}"},
    {"app/tsconfig.json", "{\"extends\": [\"./tsconfig\", \"../tsconfig.base\"]}"},
    {"app/package.json",
     "{\"imports\": {\"#keys\": \"./src/keys.js\"}, \"dependencies\": {\"redis\": \"^4.0.0\"}}"},
    {"app/src/main.ts", ""},
    {"app/src/keys.ts", ""},
    {"app/src/index.ts", ""},
    {"app/src/db/pool.ts", ""},
    {"app/src/store/index.js", ""},
    {"app/db/pool.ts", ""},
    {"shared/package.json", "{\"name\": \"@shop/shared\", \"main\": \"out/cjs/entry.js\"}"},
    {"shared/src/entry.ts", ""},
    {"shared/src/ttl.ts", ""},
    {"demos/redis/package.json", "{\"name\": \"redis\", \"version\": \"1.0.0\"}"},
    {"demos/redis/index.js", ""},
};

static const char *const imports[][2] = {
    {"./keys", "app/src/keys.ts"},
    {"./keys.js", "app/src/keys.ts"},
    {"./store", "app/src/store/index.js"},
    {".", "app/src/index.ts"},
    {"@/keys", "app/src/keys.ts"},
    {"@/db/pool", "app/db/pool.ts"},
    {"#keys", "app/src/keys.ts"},
    {"@shop/shared", "shared/src/entry.ts"},
    {"@shop/shared/ttl", "shared/src/ttl.ts"},
    {"redis", NULL},
    {"../../../outside", NULL},
};

START_TEST(an_import_names_its_file)
{
    for (size_t i = 0; i < COUNT_OF(project); i++)
        scratch_write(project[i][0], project[i][1]);
    Program *program = scratch_open(NULL);
    Arena arena = {0};
    FileList files = program_import(program, scratch_file("app/src/main.ts"), sym(imports[_i][0]));
    ck_assert_pstr_eq(files.count ? files.items[0]->path : NULL, imports[_i][1]);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, syntax_lowers_to_its_ir, 0, COUNT_OF(lowerings));
    tcase_add_loop_test(tests, a_parameter_has_its_stated_type, 0, COUNT_OF(typings));
    tcase_add_loop_test(tests, the_outline_finds_outermost_bodies, 0, COUNT_OF(outlines));
    tcase_add_test(tests, a_syntax_error_costs_one_function);
    tcase_add_loop_test(tests, valid_syntax_that_the_grammar_lacks_is_read, 0, COUNT_OF(beyond_the_grammar));
    tcase_add_test(tests, deep_nesting_is_reported);
    tcase_add_loop_test(tests, an_import_names_its_file, 0, COUNT_OF(imports));
}
