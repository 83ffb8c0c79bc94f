/* Each test program defines add_tests(); main() runs what it adds. */
#pragma once

#include <check.h>

void add_tests(TCase *tests);
