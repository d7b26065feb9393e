// Marks for context collection: see docs/context-collection.md. This file needs no other, so a program can
// carry a copy.
#pragma once

// As the first statement of a branch, a case or a loop's body, it asks for that code to be run by full warps.
// It asserts that the thread's iterations around it are independent, and that no thread waits for it.
#if defined(__CUDA_ARCH__) && defined(HEDDLE_WARP_WIDTH)
#define HEDDLE_COLLECT __asm__ volatile(".pragma \"heddle_collect\";")
#else
#define HEDDLE_COLLECT static_cast<void>(0)
#endif
