// A program may call the runtime from its last static destructor, so nothing in this library may be
// destroyed before that. The linker sends the library's registrations of destructors here.
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
