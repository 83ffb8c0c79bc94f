/* The C and C++ front end on code that compiles: syntax, types and headers. */
#include <string.h>

#include "ir/print.h"
#include "tests/support/lowering.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

typedef struct {
    const char *source, *ir;
} Example;

/* One file holds them all, each in a function of its own, since a parse costs more than the rest. */
static void check_examples(const char *path, const char *head, const Example *examples, size_t count)
{
    Buffer source = {0};
    buffer_puts(&source, head);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&source, "void example%zu(PARAMETERS) { %s }\n", i, examples[i].source);
    const char *ir = lowered_text(path, source.data);
    buffer_free(&source);
    for (size_t i = 0; i < count; i++) {
        const char *start = strstr(ir, sym_printf("(function example%zu ", i));
        ck_assert_msg(start, "%s is broken or lost", examples[i].source);
        Sym line = sym_n(start, strcspn(start, "\n"));
        ck_assert_msg(strstr(line, examples[i].ir), "%s\n  gives %s", examples[i].source, line);
    }
}

static const char C_HEAD[] =
    "#include <stdarg.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#define PARAMETERS int n, char *s, struct item *p, ...\n"
    "#define VERSION 3\n#define PREFIX \"a:\"\n#define GET(k) get(PREFIX \"%s\", k)\n"
    "#define TWICE(x) do { x; x; } while (0)\n"
    "#define EVERY(i) for (i = 0; i < 3; i++)\n"
    "enum { SMALL, LARGE = 7 };\nint get(const char *, ...);\n_Noreturn void die(void);\n"
    "struct item { int id; union { char *name; }; int (*load)(int); };\n";

static const Example C_EXAMPLES[] = {
    {"get(PREFIX, VERSION, LARGE);", "(constant PREFIX \"a:\") (constant VERSION 3) (constant LARGE 7)"},
    {"GET(s);", "(call get \"a:%s\" s)"},
    {"TWICE(n++);", "(block (block (+= n 1) (+= n 1)))"},
    {"EVERY(n) get(s);", "(= n 0) (loop (< n 3) (call get s) (+= n 1))"},
    {"get(\"a\\0b\\xff\" \"c\", ':', -2, 1.5, NULL);", "\"a\\x00b\xff"
                                                       "c\" \":\" -2 1.5 null"},
    {"char k[9]; snprintf(k, sizeof k, s);", "(call snprintf k!writable 9 s)"},
    {"s[n++] = *s;", "(= (index s (- (+= n 1) 1)) (deref s))"},
    {"get(p->name, (*p->load)(1), (char *)p);", "(. name p) (call (. load p) 1) (cast p)"},
    {"struct item i = {1, .load = &abs};", "(record (pair \"id\" 1) (pair \"load\" abs))"},
    {"char *t[] = {[2] = \"c\", [0] = \"a\"}, k[4] = {0};", "(list \"a\" null \"c\")) (declare k \"\")"},
    {"va_list a; va_start(a, p); s = va_arg(a, char *);",
     "(call va_start a!writable p) (= s (call va_arg a))"},
    {"if (n) exit(1); else die();", "(if n (throw (call exit 1)) (throw (call die)))"},
    {"if (n) goto out; n = 1; out: return;", "(if n (goto out) _) (= n 1) (label out) (return _)"},
    {"switch (n) { case 1: case 2: n = 0; break; default: ; }",
     "(switch n (case (block!flat) 1) (case (block!flat (= n 0) (break)) 2) (case (block!flat)))"},
    {"for (;; n++) {} for (; n;) {} for (n = 1;;) {}",
     "(loop _ (block) (+= n 1)) (loop n (block) _) (block (= n 1) (loop _ (block) _))"},
    {"do { if (n) break; } while (0);", "(loop!body-first 0"},
    {"s = s ?: \"a\"; n = ({ 1; });", "(= s (|| s \"a\")) (= n (block 1))"},
    {"get(_Generic(n, int: \"int\", default: \"other\"));", "(call get \"int\")"},
    {"*s++ = ':';", "(= (deref s) \":\") (+= s 1)"},
    {"static _Thread_local int user;", "(declare!thread-local user _)"},
    {"if (__builtin_expect(n, 0)) return;", "(if n (return _) _)"},
};

START_TEST(lowers_c)
{
    check_examples("a.c", C_HEAD, C_EXAMPLES, COUNT_OF(C_EXAMPLES));
}

static const char CXX_HEAD[] =
    "#include <array>\n#include <chrono>\n#include <map>\n#include <memory>\n#include <optional>\n#include "
    "<sstream>\n"
    "#include <vector>\nusing namespace std::literals;\n"
    "#define PARAMETERS int n, std::string s, std::map<std::string, int> m, std::optional<std::string> o\n"
    "namespace app { inline namespace v1 { struct Key { Key(int); Key &operator<<(int); static int made; }; "
    "} }\n"
    "void take(std::string_view, int = 3), fill(std::string &), wait(std::chrono::milliseconds);\n";

static const Example CXX_EXAMPLES[] = {
    {"s = \"a\" + s + std::to_string(n); s += ':';",
     "(concat \"a\" s (call std::to_string n))) (.= s \":\")"},
    {"take(s); take(\"a\"s); fill(s);", "(call take s) (call take \"a\") (call fill s!writable)"},
    {"std::string e, c(s), two(s.data(), 2);",
     "(declare e \"\") (declare c s) (declare two (call!new std::string"},
    {"std::ostringstream out; out << s << n;",
     "(call!new std::ostringstream)) (call (. << (call (. << out) s)) n)"},
    {"wait(2h); wait(std::chrono::seconds(n));",
     "(call std::chrono::hours 2)) (call wait (call!new std::chrono::seconds n))"},
    {"auto h = std::chrono::duration_cast<std::chrono::hours>(5min);",
     "(call std::chrono::hours (call std::chrono::minutes 5))"},
    {"std::array<char, 8> key{};", "(declare key \"\")"},
    {"auto &same = s; same += \"a\";", "(declare same s) (.= s \"a\")"},
    {"app::Key k = n; k << app::Key::made;", "(call!new app::Key n)) (call (. << k) (. made app::Key))"},
    {"auto k = std::make_unique<app::Key>(1); *k << 2;", "(call!new app::Key 1)) (call (. << k) 2)"},
    {"if (o.has_value()) s = *o; o = std::nullopt; s = o.value_or(s);",
     "(if (!= o null) (= s o) _) (= o null) (= s (?? o s))"},
    {"for (auto &[k, v] : m) s += k;", "(each m k v (.= s k))"},
    {"for (auto &p : m) s += p.first;", "(declare p (record (pair \"first\" key@"},
    {"std::vector<std::string> v{\"a\", s}; m = {{s, 1}};", "(declare v (list \"a\" s))"},
    {"auto f = [k = std::move(s)](int i) { return k; }; f(1);",
     "(block (declare k s) (function _ (i) (block (return k))))) (call f 1)"},
    {"if (auto c = o; c) take(*c);", "(block (declare c o) (if c (call take c) _))"},
    {"try { throw n; } catch (const std::exception &e) {} catch (...) {}",
     "(try (block (throw n)) _ _ (catch (block) e std::exception) (catch (block) _))"},
};

START_TEST(lowers_cxx)
{
    check_examples("a.cpp", CXX_HEAD, CXX_EXAMPLES, COUNT_OF(CXX_EXAMPLES));
}

static void assert_holds(const char *ir, const char *part)
{
    ck_assert_msg(strstr(ir, part), "no %s in\n%s", part, ir);
}

START_TEST(lowers_classes_and_templates)
{
    scratch_write("store.h", "struct Store { virtual int get(int) = 0; Store(int); };\n"
                             "template <class T> struct Box { int put(T &v) { return v.id(T::kind); } };\n");
    const char *ir = lowered_text(
        "a.cpp",
        "#include \"store.h\"\n"
        "struct Mine : Store { Mine(int a); int get(int) override; int a; };\n"
        "Mine::Mine(int a) : Store(a + 1), a(a) {}\nint Mine::get(int k) { return Store::get(k) + a; }\n"
        "template <class... A> void all(int &out, A... parts) { ((out += parts), ...); f(parts...); }\n"
        "Box<Mine> box;\n"
        "using Put = decltype(&Box<Mine>::put);\n");
    assert_holds(ir, "(class Mine (bases Store) a Mine() get())");
    assert_holds(ir, "(class!interface Store get() Store())");
    assert_holds(ir, "Mine::Mine (a) (block (call super (+ a 1)) (= (. a this) a))");
    assert_holds(ir, "(+ (call (. get super) k) (. a this))");
    assert_holds(ir, "Box::put (v!reference) (block (return (call (. id v) (. kind T))))");
    assert_holds(ir, "all (out!reference parts!rest)");
    assert_holds(ir, "_ parts (+= out parts))");
    assert_holds(ir, "(call f (spread parts))");
}

static void assert_parameter_types(const char *path, const char *source, const char *expected)
{
    Buffer types = {0};
    const Function *function = scratch_unit(path, source)->functions.items[0];
    EACH(parameter, function->parameters) {
        ir_print_type(&types, parameter->type);
        buffer_putc(&types, ' ');
    }
    ck_assert_str_eq(types.data, expected);
    buffer_free(&types);
}

START_TEST(describes_types)
{
    assert_parameter_types("a.c",
                           "#include <hiredis/hiredis.h>\nstruct gap { char a; int b; } gap; enum e { A };\n"
                           "void f(redisContext *c, const char *s, char **out, unsigned short n, enum e k,\n"
                           "       struct gap g, char (*b)[8], void (*call)(void)) {}\n",
                           "record<redisContext>!pointer text text!pointer int16!unsigned int32!enum "
                           "record<struct gap>!padded text[8]!pointer!buffer function ");
    assert_parameter_types(
        "a.cpp",
        "#include <memory>\n#include <string>\n#include <unordered_map>\n#include <vector>\n"
        "namespace n { class K; }\nvoid f(const std::string &s, std::shared_ptr<n::K> k,\n"
        "       std::vector<long> v, std::unordered_map<int, bool> m) {}\n",
        "text<std::string> record<n::K> list<std::vector>(int64) "
        "map<std::unordered_map>(bool)!unordered ");
}

START_TEST(takes_what_it_uses_from_the_projects_headers)
{
    scratch_write("include/app/keys.h",
                  "\xEF\xBB\xBFstatic inline int used(void) { return 1; }\r\n"
                  "static inline int unused(void) { return 2; }\r\n"
                  "int logf(const char *, ...) __attribute__((format(printf, 1, 2)));\r\n");
    const char *ir = lowered_text("src/my file.c",
                                  "#include <app/keys.h>\nint f(void) { return used() + logf(__FILE__); }\n");
    assert_holds(ir, "(function!private used ()");
    assert_holds(ir, "(function!abstract!printf logf (unnamed@0 ...!rest)");
    assert_holds(ir, "\"src/my file.c\"");
    ck_assert_ptr_null(strstr(ir, "unused"));
    const Function *used = program_unit(scratch_program(), scratch_file("src/my file.c"))->functions.items[1];
    ck_assert_str_eq(used->file->path, "include/app/keys.h");
    ck_assert_mem_eq(source_text(used->file).data + used->name_span.start, "used", 4);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lowers_c);
    tcase_add_test(tests, lowers_cxx);
    tcase_add_test(tests, lowers_classes_and_templates);
    tcase_add_test(tests, describes_types);
    tcase_add_test(tests, takes_what_it_uses_from_the_projects_headers);
}
