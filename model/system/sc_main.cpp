// SystemC's library refers to this, for a main of its own that no program of ours uses.
extern "C" [[gnu::visibility("default")]] int sc_main(int, char**) { return 1; }
