// Lets Clang for the MSVC target read MinGW's C headers, where there is no Windows SDK. They take
// it for GCC, and the library that follows takes it for MSVC.
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#define __GNUC__ 4
#define __GNUC_MINOR__ 9
#define __USE_MINGW_ANSI_STDIO 1 // C99's printf, as the SDK has.
#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#undef __forceinline
#undef __GNUC__
#undef __GNUC_MINOR__
#pragma pop_macro("_MSC_VER")

// <intrin.h> asks for this, and declares _setjmp otherwise than MinGW does.
#define _INC_SETJMP
typedef char jmp_buf[256];
