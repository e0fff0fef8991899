add_subdirectory(cli)
add_subdirectory(worker)
add_subdirectory(opt)

add_executable(irscope main.cpp gui/Window.cpp)
target_link_libraries(irscope PRIVATE irscope_cli irscope_views)
add_dependencies(irscope irscope_workers irscope_opts irscope_plugins)
