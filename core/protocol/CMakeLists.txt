add_library(irscope_protocol STATIC Events.cpp OptCommand.cpp)
