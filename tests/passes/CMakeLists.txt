heddle_test(pass_tests heddle_test_command PkgConfig::systemc)
