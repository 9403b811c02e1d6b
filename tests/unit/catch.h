// Catch2 is version 2 on Debian 12 and Ubuntu 22.04, and version 3 later.

#ifndef TPURESOLVE_TESTS_UNIT_CATCH_H_
#define TPURESOLVE_TESTS_UNIT_CATCH_H_

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#endif  // TPURESOLVE_TESTS_UNIT_CATCH_H_
