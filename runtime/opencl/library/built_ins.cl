// The built-in functions that libclc lacks, or has in a form that does not suit. These are linked first.
//
// Private and generic pointers are one type to the linker, so a function for generic ones serves both.
#define BUILT_IN __attribute__((overloadable, always_inline))

#include "atomics.cl"
#include "groups.cl"
#include "math.cl"
#include "memory.cl"
#include "work_items.cl"
