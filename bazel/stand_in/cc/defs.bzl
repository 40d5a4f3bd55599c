cc_toolchain = native.cc_toolchain
cc_toolchain_suite = native.cc_toolchain_suite
