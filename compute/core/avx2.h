#pragma once

/// Compiles a function twice; a CPU that has AVX2 and fused multiply-add runs the faster copy.
/// The choice is made while the program loads, which is too early for ThreadSanitizer.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define KERMA_ALSO_FOR_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define KERMA_ALSO_FOR_AVX2
#endif
