/* What PHP lowers to. Each source is also checked to give the same IR with its bodies put off. */
#include <string.h>

#include "base/buffer.h"
#include "tests/support/lowering.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

typedef struct {
    const char *source, *expected;
} Example;

static void assert_lowers_to(const char *source, const char *expected)
{
    const char *text = lowered_text("a.php", source);
    ck_assert_msg(strstr(text, expected), "%s\nlacks %s", text, expected);
}

static const Example statements[] = {
    {"\"a{$o->id}:$row[id]:$o->id:${n}\";",
     "(concat \"a\" (. id $o) \":\" (index $row \"id\") \":\" (. id $o) \":\" $n)"},
    {"'a' . $b . 'c';", "(concat \"a\" $b \"c\")"},
    {"f('it\\'s \\n', b\"\\x41\\u{42}\\$\\Uabc\");", "(call f \"it's \\\\n\" \"AB$\\\\Uabc\")"},
    {"<<<KEY\n    a:$id\n     {$b}\\\\\n    KEY;", "(concat \"a:\" $id \"\\x0a \" $b \"\\\\\")"},
    {"<<<KEY\r\n  a\r\n  $id\r\n  KEY;", "(concat \"a\\x0a\" $id)"},
    {"f(<<<'KEY'\n a$b\\n\n KEY);", "(call f \"a$b\\\\n\")"},
    {"f([1, ...$a], ['k' => 1, 2]);", "(call f (list 1 (spread $a)) (record (pair \"k\" 1) (pair _ 2)))"},
    {"[$a, [, $b]] = $c;", "(= (list $a (record (pair 1 $b))) $c)"},
    {"list('k' => $a) = $c;", "(= (record (pair \"k\" $a)) $c)"},
    {"$o?->{$m}(ttl: 1);", "(call (index $o $m) (named ttl 1))"},
    {"f(strlen(...), K::class, $o::class, K::$p);", "(call f strlen K (call get_class $o) (. p K))"},
    {"isset($a, $b) AND empty($c);", "(&& (&& (!= $a null) (!= $b null)) (! $c))"},
    {"$a ?: die('x');", "(|| $a (throw \"x\"))"},
    {"$a[] = TRUE;", "(= (index $a _) true)"},
    {"unset($a['k']);", "(= (index $a \"k\") null)"},
    {"match ($a) { default => 0, 1, 2 => 3, 4 => 5 };", "(? (in $a (list 1 2)) 3 (? (== $a 4) 5 0))"},
    {"match (true) { $a, $b => 1 };", "(? (|| $a $b) 1 (throw _))"},
    {"match (f()) { 1 => 2 };", "(declare $<match> (call f)) (? (== $<match> 1) 2 (throw _))"},
    {"if ($a): f(); elseif ($b): ?> } <?php else: g(); endif;",
     "(if $a (block!flat (call f)) (if $b (block!flat) (block!flat (call g))))"},
    {"foreach ($a as $k => &$v) f();", "(each $a $k $v (call f))"},
    {"for ($i = 0; $i < 2; $i++) f();", "(= $i 0) (loop (< $i 2) (call f) (+= $i 1))"},
    {"while (1) switch ($a) { case 1: continue; default: continue 2; }",
     "(switch $a (case (block!flat (break)) 1) (case (block!flat (continue))))"},
    {"try { f(); } catch (A|B $e) {} finally {}",
     "(try (block!flat (call f)) _ (block!flat) (catch (block!flat) $e A B))"},
    {"global $g; static $s;", "(block!flat (outer $g)) (block!flat (declare!hoisted $s null))"},
    {"yield $k => $v; yield from $a;", "(yield $v $k) (yield (spread $a) _)"},
    {"f(fn ($a) => $a);", "(function _ ($a) (block (return $a)))"},
    {"f(function ($p) use (&$used) { $own = $used = $p = 1; });",
     "(block (declare $own _) (= $own (= $used (= $p 1))))"},
    {"/* caf\xe9 */ $caf\xc3\xa9 = 1; f();", "1) (call f))"},
};

START_TEST(statements_are_lowered)
{
    Buffer source = {0};
    buffer_printf(&source, "<?php function outer() { %s }", statements[_i].source);
    assert_lowers_to(source.data, statements[_i].expected);
    buffer_free(&source);
}
END_TEST

static const Example files[] = {
    {"<?php namespace App; use Lib\\{Cache as Store, Keys}; STORE::get(Keys\\User::A, new Own, new \\Redis);",
     "(call (. get Lib\\Cache) (. A Lib\\Keys\\User) (call!new App\\Own) (call!new Redis))"},
    {"<?php namespace App; use function Lib\\f, Lib\\g; use const Lib\\K; g(K, md5(k), namespace\\h());",
     "(call Lib\\g Lib\\K (call md5 k) (call App\\h))"},
    {"<?php namespace App; const P = 1; function own() {} own(P);", "(call App\\own App\\P)"},
    {"<?php namespace A { use X\\K; } namespace B { new K; }", "(call!new B\\K)"},
    {"<?php if (!f()) { define('P', 'p'); class K {} }", "(declare!fixed P \"p\")\n(declare K class)\n(if"},
    {"<?php namespace App; class K extends P implements I { use T; }", "(bases App\\T App\\P App\\I)"},
    {"<?php namespace App; class K { function m() { f(self::A, static::B, parent::m(), __METHOD__); } }",
     "(call f (. A App\\K) (. B this) (call (. m super)) \"App\\\\K::m\")"},
    {"<?php trait T { function m() { return self::A; } }", "(return (. A this))"},
    {"<?php class K { function __construct(private $id) { f(); } }",
     "(function!constructor K::__construct ($id) (block (= (. id this) $id) (call f)))"},
    {"<?php class K { function __call($name, $arguments) {} }", "(function!fallback K::__call"},
    {"<?php class K { public string $key { get => 'k'; } }",
     "(function!getter K::key () (block (return \"k\")))"},
    {"<?php function f(&$a, $b = 1, ...$c) {}", "($a!reference $b=1 $c!rest)"},
    {"<?php enum E: string { case A = 'a'; }",
     "A!static=(record (pair \"name\" \"A\") (pair \"value\" \"a\"))"},
};

START_TEST(names_and_declarations_are_lowered)
{
    assert_lowers_to(files[_i].source, files[_i].expected);
}
END_TEST

static const struct {
    const char *documented, *declared;
    TypeKind kind;
    const char *class_name; /* of the type, or of its element */
} types[] = {
    {"", "?Client", T_RECORD, "Predis\\Client"},
    {"", "\\Redis|\\RedisCluster|false", T_RECORD, "Redis"},
    {"", "int|string", T_UNKNOWN, NULL},
    {"@param string $p", "int", T_INTEGER, NULL},
    {"@param int $other\n * @param Client|null $p the client", "", T_RECORD, "Predis\\Client"},
    {"@param int $p2", "", T_UNKNOWN, NULL},
    {"@param Own[] $p", "array", T_LIST, "App\\Own"},
    {"@param array<string, Own> $p", "array", T_MAP, "App\\Own"},
    {"@param non-empty-string $p", "", T_TEXT, NULL},
    {"@param array<int, <<< $p", "", T_UNKNOWN, NULL},
};

START_TEST(types_come_from_declarations_and_comments)
{
    Buffer source = {0};
    buffer_printf(&source, "<?php namespace App; use Predis\\Client; /** %s */ function f(%s $p) {}",
                  types[_i].documented, types[_i].declared);
    const Type *type = scratch_unit("a.php", source.data)->functions.items[0]->parameters.items[0].type;
    buffer_free(&source);
    ck_assert_int_eq(type ? type->kind : T_UNKNOWN, types[_i].kind);
    if (type && types[_i].class_name)
        ck_assert_str_eq((type->element ? type->element : type)->reference->name, types[_i].class_name);
}
END_TEST

START_TEST(comments_type_properties_and_results)
{
    const Unit *unit =
        scratch_unit("a.php", "<?php /** @property-read B $b */ class K {\n"
                              "/** @var A */ protected $a; /** @return C */ function m() {} }");
    const Class *class_ = unit->classes.items[0];
    ck_assert_str_eq(class_->members.items[0].type->name, "A");
    ck_assert_str_eq(class_->members.items[1].type->name, "B");
    ck_assert_str_eq(class_->methods.items[0]->result->name, "C");
}
END_TEST

START_TEST(nothing_hides_a_brace_from_the_outline)
{
    const char *source =
        "<p>function html() {</p><?php use function Lib\\{f, g};\n"
        "function a($x = '{') { return '\\'}' . \"}{$x[\"}\"]}\"; /* } */ # }\n }\n"
        "function b() { // it's ?> } <?php return <<<E\n } E2\n E; }\n"
        "abstract class K { abstract function c(); #[A('{')] function function() { function () {}; } }\n"
        "$o->function(function: 1); f(FUNCTION () use ($o): int { return 1; });";
    assert_lowers_to(source, "(return 1)");
    ck_assert_uint_eq(bodies_put_off("a.php", source), 4);
}
END_TEST

START_TEST(bad_syntax_costs_only_its_function)
{
    const char *source = "<?php function bad() { $a = = ; } function good() { return 1; }";
    assert_lowers_to(source, "(function!broken bad");
    assert_lowers_to(source, "(function good () (block (return 1)))");
}
END_TEST

START_TEST(a_chain_past_the_nesting_limit_breaks_its_function)
{
    Buffer source = {0};
    buffer_puts(&source, "<?php function f() { if (1) {}");
    for (int i = 0; i < MAX_NESTING; i++)
        buffer_puts(&source, " elseif (1) {}");
    buffer_puts(&source, " }");
    Function *function = scratch_unit("a.php", source.data)->functions.items[0];
    buffer_free(&source);
    program_body(scratch_program(), function);
    ck_assert(function->flags & FN_BROKEN);
    ck_assert_ptr_nonnull(strstr(function->problem, "nested"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, statements_are_lowered, 0, COUNT_OF(statements));
    tcase_add_loop_test(tests, names_and_declarations_are_lowered, 0, COUNT_OF(files));
    tcase_add_loop_test(tests, types_come_from_declarations_and_comments, 0, COUNT_OF(types));
    tcase_add_test(tests, comments_type_properties_and_results);
    tcase_add_test(tests, nothing_hides_a_brace_from_the_outline);
    tcase_add_test(tests, bad_syntax_costs_only_its_function);
    tcase_add_test(tests, a_chain_past_the_nesting_limit_breaks_its_function);
}
