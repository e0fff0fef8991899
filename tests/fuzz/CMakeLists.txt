add_executable(fuzzers Main.cpp Targets.cpp)
target_link_libraries(fuzzers PRIVATE irscope_core)
target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)

foreach(target IN ITEMS database driver dumps folder input launch listing log mlir pieces protocol repairs runlines spirv tokenizer)
  add_test(NAME fuzz-${target}
           COMMAND sh -c [[exec "$0" -max_total_time="${FUZZ_SECONDS:-600}" -timeout=20 -max_len=8192 "$1"]]
                   $<TARGET_FILE:fuzzers> corpus-${target})
  set_tests_properties(fuzz-${target} PROPERTIES ENVIRONMENT FUZZ_TARGET=${target} TIMEOUT 86400)
endforeach()
