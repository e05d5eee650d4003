// The intrinsics up to AVX2, and no more. <immintrin.h> also declares all of AVX-512, and parsing
// that for each file takes twice as long as compiling the whole core.
#pragma once

#ifdef _MSC_VER
#include <immintrin.h>
#else
#include <smmintrin.h>

// The two headers refuse to be included without these guards, which are GCC's and Clang's.
#if !defined(_IMMINTRIN_H_INCLUDED) && !defined(__IMMINTRIN_H)
#define _IMMINTRIN_H_INCLUDED // NOLINT(bugprone-reserved-identifier)
#define __IMMINTRIN_H         // NOLINT(bugprone-reserved-identifier)
#include <avxintrin.h>

#include <avx2intrin.h>
#include <fmaintrin.h>
#undef _IMMINTRIN_H_INCLUDED
#undef __IMMINTRIN_H
#endif
#endif
