add_subdirectory(cli)
add_subdirectory(worker)

add_executable(irscope main.cpp)
target_link_libraries(irscope PRIVATE irscope_cli)
add_dependencies(irscope irscope_workers)
