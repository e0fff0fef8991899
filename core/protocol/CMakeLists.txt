add_library(irscope_protocol STATIC BuildId.cpp EventRing.cpp Events.cpp Launch.cpp OptCommand.cpp)
irscope_compile_by_folder(irscope_protocol)
