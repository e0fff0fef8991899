# It lies beside irscope, because that is where workers are looked for.
add_executable(irscope-bench Main.cpp Queries.cpp Recording.cpp Window.cpp)
target_link_libraries(irscope-bench PRIVATE irscope_views)
target_precompile_headers(irscope-bench PRIVATE <QApplication> <QCache> <tl/expected.hpp>)
add_dependencies(irscope-bench irscope)
