heddle_test(model_tests heddle_model PkgConfig::systemc)
heddle_sources(model_tests sm memory system)
