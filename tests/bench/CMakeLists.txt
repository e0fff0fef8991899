# It lies beside irscope, because that is where workers are looked for.
add_executable(irscope-bench Main.cpp Pressure.cpp Queries.cpp Recording.cpp Turns.cpp Validation.cpp Window.cpp)
target_link_libraries(irscope-bench PRIVATE irscope_views Qt6::Test)
target_compile_definitions(irscope-bench PRIVATE IRSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
irscope_compile_by_folder(irscope-bench)
add_dependencies(irscope-bench irscope)
