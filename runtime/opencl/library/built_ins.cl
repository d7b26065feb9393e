// The built-in functions that libclc lacks, or has in a form that does not suit. These are linked first.
//
// Private and generic pointers are one type to the linker, so a function for generic ones serves both.
#define BUILT_IN __attribute__((overloadable, always_inline))
// A definition here hides all other overloads of its name, so those that it calls need declaring.
#define FROM_LIBCLC __attribute__((overloadable))

#include "atomics.cl"
#include "conversions.cl"
#include "copies.cl"
#include "groups.cl"
#include "math.cl"
#include "memory.cl"
#include "work_items.cl"
