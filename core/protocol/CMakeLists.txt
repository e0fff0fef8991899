add_library(irscope_protocol STATIC BuildId.cpp Events.cpp OptCommand.cpp)
